#include "rank.h"

#include <stdlib.h>
#include <string.h>

/* The names of its variables. Any but the first may be NULL or unset. */
typedef struct {
    const char *on_node, *in_job, *job_ranks, *own_node_ranks, *nodes;
} Launcher;

/* Those that run inside another's job, and inherit its variables, come before it. The last two are
 * Cray's, which srun sets there too. */
enum { CRAY_LAUNCHERS = 2 };
static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_MCA_orte_num_nodes"},
    {"MPI_LOCALRANKID", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", NULL},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
     "MV2_NUM_NODES_IN_JOB"},
    {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_SIZE", "MVP_COMM_WORLD_LOCAL_SIZE",
     "MVP_NUM_NODES_IN_JOB"},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", NULL, "FLUX_JOB_NNODES"},
    {"PALS_LOCAL_RANKID", "PALS_RANKID", "PMI_SIZE", "PALS_LOCAL_SIZE", NULL},
    {"PMI_LOCAL_RANK", "PMI_RANK", "PMI_SIZE", "PMI_LOCAL_SIZE", NULL}};

static int64_t number_at(const char *text, char **end, int64_t otherwise)
{
    const int64_t number = strtoll(text, end, 10);
    return *end > text && number >= 0 && number <= INT32_MAX ? number : otherwise;
}

static int64_t number_in(const char *variable, int64_t otherwise)
{
    const char *text = variable ? secure_getenv(variable) : NULL;
    char *end;
    return text ? number_at(text, &end, otherwise) : otherwise;
}

/* The ranks on a rank's own node are common to all only if that is the only one. */
static Rank read_launcher(const Launcher *launcher, int64_t on_node)
{
    const int64_t ranks = number_in(launcher->job_ranks, 0);
    const int64_t own = number_in(launcher->own_node_ranks, number_in("PMI_LOCAL_SIZE", 0));
    const int64_t nodes = own == ranks ? 1 : number_in(launcher->nodes, 0);

    return (Rank){number_in(launcher->in_job, number_in("PMI_RANK", on_node)), on_node, ranks != 1, ranks,
                  .node_ranks = nodes > 0 ? (ranks + nodes - 1) / nodes : 0};
}

/* Only a step has the list, such as 16(x4),8. A batch script is one process, however many tasks its job has.
 */
static Rank read_slurm(int64_t on_node)
{
    Rank rank = {number_in("SLURM_PROCID", on_node), .on_node = on_node};
    char *rest = secure_getenv("SLURM_STEP_TASKS_PER_NODE");

    for (int64_t tasks; rest && (tasks = number_at(rest, &rest, 0)) > 0; rest += strspn(rest, "),")) {
        const int64_t nodes = strncmp(rest, "(x", 2) == 0 ? number_at(rest + 2, &rest, 1) : 1;
        rank.job_ranks = min(rank.job_ranks + tasks * nodes, INT32_MAX);
        rank.node_ranks = max(rank.node_ranks, tasks);
    }
    rank.is_parallel = rank.job_ranks > 1;
    return rank;
}

/* From --gpus-per-task or --ntasks-per-gpu. The cards of a node are common to all ranks if it is the only
 * one. */
static int64_t slurm_cards(Rank rank)
{
    const char *const resources = secure_getenv("SLURM_TRES_PER_TASK"), *const gpus = secure_getenv(
                                                                            "SLURM_GPUS_PER_TASK");
    const int64_t tasks_per_card = number_in("SLURM_NTASKS_PER_GPU", 0);

    if ((resources && strstr(resources, "gpu")) || (gpus && *gpus && strcmp(gpus, "0") != 0))
        return rank.node_ranks;
    if (tasks_per_card > 0)
        return (rank.node_ranks + tasks_per_card - 1) / tasks_per_card;
    return rank.node_ranks == rank.job_ranks ? number_in("SLURM_GPUS_ON_NODE", 0) : 0;
}

Rank read_rank(void)
{
    const int64_t under_slurm = number_in("SLURM_LOCALID", -1);
    Rank rank = under_slurm < 0 ? (Rank){.in_job = -1} : read_slurm(under_slurm);
    const size_t count = sizeof launchers / sizeof *launchers - (rank.is_parallel ? CRAY_LAUNCHERS : 0);

    for (size_t i = 0; i < count; i++) {
        const int64_t on_node = number_in(launchers[i].on_node, -1);
        if (on_node >= 0)
            return read_launcher(&launchers[i], on_node);
    }
    rank.node_cards = slurm_cards(rank);
    return rank;
}
