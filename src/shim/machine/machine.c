#include "machine.h"

#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "cgroups.h"
#include "shim/loader/objects.h"
#include "shim/process/config.h"
#include "small_files.h"

enum { MOST_CPUS = CHAR_BIT * sizeof(Cpus) };

static Cpus cpus;
static int64_t quota = INT32_MAX, cards, configured_cpus;
static bool has_driver;

const char *machine_root(void)
{
    return config()->machine ? config()->machine : "";
}

/* The shim is linked so that this comes before libgomp's constructor, which binds the main thread. */
__attribute__((constructor)) static void note_cpus(void)
{
    sched_getaffinity(0, sizeof cpus, cpus.sets);
}

/* For a shim that was opened after that. */
static void add_openmp_places(void)
{
    const ObjectList objects = list_objects();

    for (size_t i = 0; i < objects.count; i++) {
        const void *const gomp = objects.at[i];
        if (!find_in_object(gomp, "GOMP_parallel") || find_in_object(gomp, "__kmpc_fork_call"))
            continue;
        int (*const places)(void) = (int (*)(void))as_function(find_in_object(gomp, "omp_get_num_places"));
        int (*const size)(int) = (int (*)(int))as_function(find_in_object(gomp, "omp_get_place_num_procs"));
        void (*const list)(int, int *) =
            (void (*)(int, int *))as_function(find_in_object(gomp, "omp_get_place_proc_ids"));
        for (int place = 0; places && size && list && place < places(); place++) {
            static int numbers[MOST_CPUS];
            list(place, numbers);
            for (int k = 0; k < size(place); k++)
                CPU_SET_S((size_t)numbers[k], sizeof cpus, cpus.sets);
        }
    }
    free((void *)objects.at);
}

/* Version 2 has both numbers in one file. No limit is "max" there, and -1 in version 1. */
static void apply_quota(Cgroup group, void *least)
{
    char text[64], *rest = text;

    if (!read_text(text, sizeof text, "%s/%s", group.directory,
                   group.is_unified ? "cpu.max" : "cpu.cfs_quota_us"))
        return;
    const int64_t allowed = strtoll(text, &rest, 10);
    if (!group.is_unified)
        read_text(rest = text, sizeof text, "%s/cpu.cfs_period_us", group.directory);
    const int64_t period = strtoll(rest, NULL, 10);
    if (allowed > 0 && period > 0)
        *(int64_t *)least = min(*(int64_t *)least, (allowed - 1) / period + 1);
}

static int64_t count_files(const char *root, const char *pattern)
{
    char path[PATH_MAX];
    glob_t found;

    snprintf(path, sizeof path, "%s%s", root, pattern);
    const int64_t count =
        glob(path, GLOB_NOSORT | GLOB_BRACE, NULL, &found) == 0 ? (int64_t)found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* The driver makes its devices at their first use, and under WSL and on Jetson it has others. */
static void survey(void)
{
    const char *const root = machine_root();
    int cancellation;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    configured_cpus = max(count_files(root, "/sys/devices/system/cpu/cpu[0-9]*"), 1);
    cards = count_files(root, "/dev/nvidia[0-9]*");
    has_driver =
        config()->module || count_files(root, "/{dev/nvidiactl,dev/dxg,dev/nvmap,proc/driver/nvidia}") > 0;
    each_cgroup(root, "cpu", apply_quota, &quota);
    add_openmp_places();
    pthread_setcancelstate(cancellation, NULL);
}

static void survey_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
}

bool machine_has_card(void)
{
    survey_once();
    return has_driver;
}

int64_t machine_cards(void)
{
    survey_once();
    return cards;
}

int64_t machine_cpus(void)
{
    survey_once();
    return configured_cpus;
}

void move_to_process_cpus(void)
{
    survey_once();
    sched_setaffinity(0, sizeof cpus, cpus.sets);
}

int64_t cpu_quota(void)
{
    survey_once();
    return quota;
}

/* The tests' machine has all its CPUs. */
int64_t process_cpus(void)
{
    survey_once();
    return max(min(quota, config()->machine ? configured_cpus : CPU_COUNT_S(sizeof cpus, cpus.sets)), 1);
}

void add_process_cpus(Cpus *shared)
{
    survey_once();
    for (size_t i = 0; i < sizeof cpus; i++)
        if (((const uint8_t *)&cpus)[i])
            atomic_fetch_or((_Atomic uint8_t *)shared + i, ((const uint8_t *)&cpus)[i]);
}

int64_t keep_further_cpus(Cpus *set)
{
    survey_once();
    CPU_OR_S(sizeof cpus, set->sets, set->sets, cpus.sets);
    CPU_XOR_S(sizeof cpus, set->sets, set->sets, cpus.sets);
    return min(CPU_COUNT_S(sizeof cpus, set->sets), max(quota - CPU_COUNT_S(sizeof cpus, cpus.sets), 0));
}
