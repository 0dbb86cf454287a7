#include "policy.h"

#include <pthread.h>
#include <stdatomic.h>

#include "contract/singular.h"
#include "description/cost.h"
#include "model.h"
#include "multi_gpu.h"
#include "shim/link/link.h"
#include "shim/machine/machine.h"

/* Times are in nanoseconds. */
enum {
    TRIVIAL_COST = 8000, /* no LAPACK is so slow that such a call would pay for a trip to the card */
    EARLY_START_SAVING =
        50000000,    /* a program that would have saved less is not worth a context on the card */
    CPU_OVERLAP = 4, /* how much more the cores get done with a call each than with one call for all */
    GPU_OVERLAP = 3, /* how many calls' waits the card hides behind each other */
};

/* What the calls so far would have saved on the GPU. It stops growing once it pays for the start-up. */
static _Atomic int64_t forgone;

/* Where on its stack this thread is in a forwarded call that a GPU would have taken, or 0. XERBLA or a signal
 * handler may have left that call, so only what lies deeper counts as inside it. */
static _Thread_local uintptr_t counted_frame;

/* The functions here are called from one frame, and their arguments may shift theirs a little. */
#define FRAME ((uintptr_t)__builtin_frame_address(0))
enum { FRAME_SLACK = 128 };

static bool wanted_gpu(Route route)
{
    return route.reason == REASON_STARTUP || route.reason == REASON_NO_GPU;
}

void enter_lapack(const Route *route)
{
    if (wanted_gpu(*route) && !counted_frame)
        counted_frame = FRAME;
}

void leave_lapack(const Route *route)
{
    if (wanted_gpu(*route) && FRAME + FRAME_SLACK >= counted_frame)
        counted_frame = 0;
}

bool must_repeat(void)
{
    return config()->mode == MODE_GPU || config()->rank.is_parallel;
}

void forget_savings(void)
{
    forgone = 0;
}

/* CUDA starts beside the calls that stay on the CPU. So their savings count twice for a later call: they have
 * earned a part of the start, and as much of it is over. */
static bool pays_for_startup(int64_t saving)
{
    if (atomic_load(&forgone) >= STARTUP_COST)
        return true;
    saving = counted_frame ? 0 : min(saving, STARTUP_COST);

    const int64_t earlier = atomic_fetch_add(&forgone, saving);
    if (2 * earlier + saving >= STARTUP_COST) {
        forgone = STARTUP_COST;
        return true;
    }
    if (earlier + saving >= EARLY_START_SAVING)
        link_in_background();
    return false;
}

/* The living threads that have made a call worth offloading. They are taken to make more at the same time. */
static _Atomic int64_t callers;
static pthread_key_t is_caller;
static bool can_count;

static void forget_caller(void *unused)
{
    (void)unused;
    callers--;
}

static void forget_other_callers(void)
{
    callers = pthread_getspecific(is_caller) != NULL;
}

static void create_key(void)
{
    can_count = pthread_key_create(&is_caller, forget_caller) == 0;
    if (can_count)
        pthread_atfork(NULL, NULL, forget_other_callers);
}

static int64_t count_callers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, create_key);
    if (can_count && !pthread_getspecific(is_caller) && pthread_setspecific(is_caller, &is_caller) == 0)
        callers++;
    return callers;
}

/* The GPU is measured in calls that follow each other, and a pause makes the next one slower, so it must win
 * by an eighth. Another machine's measurements are rougher. */
static bool gains(Forecast f)
{
    return f.cpu > plus(f.gpu, f.gpu / (f.measured ? 8 : 5));
}

/* The card's time for each call, when it has so many at once. */
static int64_t overlapped(Forecast f, int64_t calls)
{
    return f.gpu - f.gpu_waits + f.gpu_waits / min(calls, GPU_OVERLAP);
}

/* For each call, when all the calling threads keep the machine busy with such calls. */
static Forecast shared(Forecast f, int64_t threads)
{
    f.cpu /= min(threads, max(CPU_OVERLAP, threads / f.threads));
    f.gpu = overlapped(f, threads);
    return f;
}

bool is_faster_on_gpu(Cost cost, Library library, const CardFacts *card)
{
    return gains(forecast(cost, library, card));
}

/* Each further card has a start of its own, which a multi-GPU call has to earn as the first was earned. */
static int devices_that_pay(const Problem *problem, Cost cost, Forecast f, const ChosenCards *cards)
{
    static _Atomic int64_t forgone_by_one_card;
    const Scaling best = best_scaling(problem, cost, f, cards);
    const int64_t due = (int64_t)(best.devices - 1) * STARTUP_COST,
                  saving = min(best.on_one - best.time, due);

    return forgone_by_one_card >= due || (forgone_by_one_card += saving) >= due ? best.devices : 1;
}

static int64_t spare_bytes(Forecast f, int64_t rate)
{
    return times((f.cpu - f.gpu) / 2, rate);
}

static Route weigh_alone(const Problem *problem, Cost cost, Library library, const ChosenCards *card)
{
    Forecast f = forecast(cost, library, card ? &card->facts : NULL);
    Route route = {.reason = REASON_SMALL, .cpu_time = f.cpu, .gpu_time = f.gpu, .devices = 1};

    if (!gains(f))
        return route;
    const int64_t threads = max(count_callers(), 1);
    f = shared(f, threads);
    route.reason = !gains(f)                         ? REASON_THREADS
                   : pays_for_startup(f.cpu - f.gpu) ? REASON_FASTER
                                                     : REASON_STARTUP;
    route.gpu = route.reason == REASON_FASTER;
    if (route.gpu && card) {
        /* Other threads make better use of the other cards. */
        route.devices = threads == 1 ? devices_that_pay(problem, cost, f, card) : 1;
        route.spare_bytes = spare_bytes(f, link_rate(&card->facts));
    }
    return route;
}

/* If the launcher does not tell, a node is taken to be full. */
static int64_t ranks_on_a_node(const Rank *rank)
{
    if (rank->node_ranks)
        return rank->node_ranks;
    return rank->job_ranks ? min(rank->job_ranks, machine_cpus()) : machine_cpus();
}

/* Until the cards are known, each rank may have its own. Ranks that see one card of several are taken to have
 * been spread over them, unless the launcher says otherwise or has more ranks than there are cards. */
static int64_t ranks_on_a_card(const Rank *rank, const ChosenCards *card)
{
    const int64_t ranks = ranks_on_a_node(rank);
    const int64_t cards = !card                                ? ranks
                          : card->usable > 1                   ? card->usable
                          : rank->node_cards                   ? rank->node_cards
                          : rank->node_ranks > machine_cards() ? 1
                                                               : max(machine_cards(), 1);
    return (ranks + cards - 1) / cards;
}

/* Ranks share a node's CPUs evenly. Each node may have a profile of its own. */
static Forecast forecast_in_job(Cost cost, Library library, const ChosenCards *card)
{
    const Rank *const rank = &config()->rank;
    const int64_t threads = max(machine_cpus() / ranks_on_a_node(rank), 1);
    const CardFacts *const facts = card ? &card->facts : NULL;
    const bool has_one_profile = rank->job_ranks > 0 && rank->job_ranks == rank->node_ranks;
    const Calibration calibration =
        has_one_profile ? calibration_for(cost, facts, library.vendor) : built_in_calibration();

    return common_forecast(cost, calibration, library.vendor, threads, facts);
}

/* The ranks of a job tend to make the same calls, which overlap on a card as those of threads do. Such a job
 * is long, so it pays for the start at once. */
static Route weigh_in_job(const Problem *problem, Cost cost, Library library, const ChosenCards *card)
{
    const Rank *const rank = &config()->rank;
    Forecast f = forecast_in_job(cost, library, card);
    Route route = {.reason = REASON_SMALL, .cpu_time = f.cpu, .gpu_time = f.gpu, .devices = 1};

    if (!gains(f))
        return route;
    const int64_t ranks = ranks_on_a_card(rank, card);
    route.gpu_time = f.gpu = times(overlapped(f, ranks), ranks);
    route.gpu = gains(f);
    route.reason = route.gpu ? REASON_FASTER : REASON_RANKS;
    if (route.gpu && card) {
        route.devices = rank->node_ranks == 1 ? best_scaling(problem, cost, f, card).devices : 1;
        route.spare_bytes = spare_bytes(f, link_rate(&(CardFacts){0}));
    }
    return route;
}

/* Asking for the card is most of the start-up, so it is not done until an H100 would be worth it. A rank goes
 * by that also once it knows its card, because others may not. */
static Route weigh(const Problem *problem, Cost cost, Library library)
{
    const bool in_job = config()->rank.is_parallel;
    const ChosenCards *card = in_job ? NULL : known_cards();
    const Route route = (in_job ? weigh_in_job : weigh_alone)(problem, cost, library, card);

    if (!route.gpu || card)
        return route;
    return make_link(&card) == SOLVED ? (in_job ? weigh_in_job : weigh_alone)(problem, cost, library, card)
                                      : route;
}

bool would_gain(Cost cost, Library library)
{
    if (plus(cost.cpu, cost.serial) < TRIVIAL_COST || !machine_has_card())
        return false;
    if (config()->rank.is_parallel)
        return weigh_in_job(NULL, cost, library, NULL).gpu;

    const ChosenCards *const cards = known_cards();
    return is_faster_on_gpu(cost, library, cards ? &cards->facts : NULL);
}

/* ScaLAPACK is taken to gain half a rank's speed from each further one, and to need a tree of messages
 * wherever the GPU's blocks wait for each other. The other grids of the job are taken to make the same call.
 */
static Route weigh_gathering(Cost cost, Library library, GridFacts grid, const ChosenCards *card)
{
    enum { GATHERING_LATENCY = 1000000, NODE_RATE = 8, NETWORK_RATE = 2 }; /* the rates are in GB/s */
    const int64_t grids = (ranks_on_a_card(&config()->rank, card) + grid.ranks - 1) / grid.ranks;
    const int64_t levels = 63 - __builtin_clzll((uint64_t)grid.ranks);
    Forecast f = forecast_in_job(cost, library, card);

    f.cpu = plus(f.cpu / (grid.ranks + 1) * 2, times(cost.waits, levels));
    f.gpu =
        plus(times(overlapped(f, grids), grids),
             GATHERING_LATENCY + cost.bytes / (grid.spans_nodes ? NETWORK_RATE : min(grid.ranks, NODE_RATE)));
    if (!gains(f))
        return (Route){.reason = REASON_SMALL, .cpu_time = f.cpu, .gpu_time = f.gpu};
    const int64_t spare = spare_bytes(f, link_rate(&(CardFacts){0}));
    return (Route){true,         REASON_FASTER,       .cpu_time = f.cpu, .gpu_time = f.gpu,
                   .devices = 1, .spare_bytes = spare};
}

static Route forced_route(int64_t cpu_time, int64_t gpu_time)
{
    return (Route){true,     REASON_FORCED,           .cpu_time = cpu_time,
                   gpu_time, .devices = MOST_DEVICES, .spare_bytes = INT64_MAX};
}

Route choose_grid_route(Cost cost, Library library, GridFacts grid)
{
    const ChosenCards *card;
    const Route route = weigh_gathering(cost, library, grid, NULL);

    if (config()->mode == MODE_GPU)
        return forced_route(route.cpu_time, route.gpu_time);
    return route.gpu && make_link(&card) == SOLVED ? weigh_gathering(cost, library, grid, card) : route;
}

int64_t grids_on_a_node(GridFacts grid)
{
    const Rank *const rank = &config()->rank;
    return rank->is_parallel ? (ranks_on_a_node(rank) + grid.ranks - 1) / grid.ranks : 1;
}

/* Whether any process might offload the call, whatever its threads and its past. */
static bool might_gain(Cost cost)
{
    const Calibration built_in = built_in_calibration();

    return gains(common_forecast(cost, built_in, vendors, 1, NULL)) ||
           gains(common_forecast(cost, built_in, vendors, built_in.profile->threads, NULL));
}

/* Vectors that are too few for that keep LAPACK's own signs, so they never leave the CPU. */
Route choose_route(Mode mode, const Problem *problem, Cost cost, Library library)
{
    const bool has_vectors = problem && (wants_vectors(problem) || wants_singular_vectors(problem) ||
                                         wants_real_general_vectors(problem));
    Route route = {.reason = REASON_FORCED};

    if (FRAME + FRAME_SLACK >= counted_frame)
        counted_frame = 0;
    if (mode == MODE_AUTO) {
        if (plus(cost.cpu, cost.serial) < TRIVIAL_COST || (has_vectors && !might_gain(cost)))
            return (Route){.reason = REASON_SMALL};
        route = weigh(problem, cost, library);
    } else if (mode == MODE_GPU) {
        const ChosenCards *const card = is_reporting(config()) ? known_cards() : NULL;
        const Forecast f =
            is_reporting(config()) ? forecast(cost, library, card ? &card->facts : NULL) : (Forecast){0};

        route = forced_route(f.cpu, f.gpu);
    }
    route.chooses_signs = has_vectors && mode != MODE_CPU && machine_has_card();
    return route;
}
