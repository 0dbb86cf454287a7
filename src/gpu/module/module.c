/* The module's entry points. */
#include <stdlib.h>
#include <unistd.h>

#include "base/own_threads.h"
#include "gpu/batch/kernels.h"
#include "gpu/multi/kernels.h"
#include "gpu/runtime/drivers.h"
#include "gpu/runtime/sharing.h"
#include "gpu/verify/verify.h"
#include "host_batch.h"
#include "tuning.h"

static Context model; /* with nothing created */
static int devices;
static pid_t owner;

/* Runs before CUDA's own exit handlers. */
static void stop(void)
{
    if (getpid() == owner)
        stop_sharing();
}

static void *give_back_idle_memory(void *unused)
{
    for (;;) {
        await_idling(TUNED(idle_milliseconds));
        Context *context = take_context(ALONE);
        if (!context)
            return unused;
        free_arenas();
        return_context(context);
    }
}

static bool start(const Devices *list, uint64_t memory_limit, int64_t cpus)
{
    CardFacts facts;

    if (platform_describe(list->cards[0], &facts))
        return false;
    model.card = (Card){.multiprocessors = (int)facts.multiprocessors,
                        .memory_bytes = (uint64_t)facts.memory_bytes,
                        .slow_doubles = facts.double_rate < facts.single_rate,
                        .is_linked = platform_are_linked(list)};
    model.arena.limit = memory_limit;
    devices = list->count;
    owner = getpid();
    if (!platform_open(list, &model.card) || !choose_tuning(&model.card))
        return false;
    TUNED(copy_threads) = min(TUNED(copy_threads), cpus);
    return start_sharing(&model, list) && start_thread("hoist-idle", give_back_idle_memory, NULL);
}

/* One way to solve a problem or a batch. */
typedef struct {
    const Problem *problem;
    const Batch *batch;
    int devices;
    Driver *driver; /* of a problem */
} Job;

static int64_t drive(Call *call, const Job *job)
{
    if (job->batch && !failed(call))
        drive_batch(call, job->batch);
    return job->batch || failed(call) ? 0 : job->driver(call, job->problem);
}

/* A call that clears the way is alone, and has the memory that others have kept. */
static Result attempt(const Job *job, Need need, bool clears_the_way)
{
    static atomic_flag watching_exit = ATOMIC_FLAG_INIT;
    Context *context = take_context(clears_the_way || job->devices > 1 ? ALONE : need);
    Visit visit;

    if (!context)
        return (Result){.outcome = EXITING};
    if (clears_the_way)
        free_arenas();
    const Error error = platform_enter(&visit, context->device);
    Result result = {outcome_of(error), .error = error, .is_crowded = error == CARD_IS_FULL};
    if (!error) {
        const Team team = job->devices > 1 ? first_devices(job->devices) : (Team){1, {context}};
        Call *call = begin_call(&team, job->problem);
        const int64_t info = drive(call, job);
        if (multiprocessors_are_wanted(call))
            release_multiprocessors(call);
        result = end_call(call, info);
        release_multiprocessors(call);
    }
    platform_leave(&visit);

    /* Exit handlers run last to first, and CUDA and cuBLAS register theirs as late as their first use. */
    if (!atomic_flag_test_and_set(&watching_exit))
        atexit(stop);
    return_context(context);
    return result;
}

/* The program itself may be what fills the card, so the wait ends. After one that was in vain, calls do not
 * wait until one has found room. */
static Result wait_for_room(const Job *job, Result result)
{
    enum { PAUSE_MILLISECONDS = 100 };
    static atomic_bool was_in_vain;
    const bool waits = job->problem->repeatable;

    for (int64_t waited = 0; waits && result.is_crowded && !was_in_vain && !is_abandoned(job->problem);
         waited += PAUSE_MILLISECONDS) {
        if (waited >= TUNED(patience_milliseconds)) {
            was_in_vain = true;
            return (Result){NO_MEMORY, .error = "the card has stayed too full", .is_crowded = true};
        }
        sleep_for(PAUSE_MILLISECONDS);
        result = attempt(job, ALONE, true);
    }
    if (result.outcome == SOLVED)
        was_in_vain = false;
    if (waits && result.is_crowded)
        result.error = NULL; /* it has been said */
    return result;
}

/* Of its main arrays. */
static double bytes_of(const Problem *p)
{
    const double longest = (double)max(p->m, p->n), shortest = (double)(p->m > 0 ? min(p->m, p->n) : p->n);
    return longest * (shortest + (double)p->nrhs) * (double)element_size(p->type);
}

/* Other calls must not cost this one its route, so it tries again without them if they may have. */
static Result take_turn(const Job *job)
{
    const double bytes = bytes_of(job->problem) * (double)(job->batch ? job->batch->count : 1);
    Result result =
        attempt(job, bytes > (double)TUNED(one_thread_bytes) ? FIRST_CONTEXT : ANY_CONTEXT, false);

    const bool may_be_theirs =
        result.outcome == NO_MEMORY || (result.outcome == DEVICE_ERROR && job->devices == 1);

    if (may_be_theirs && !has_one_context())
        result = attempt(job, ALONE, true);
    return wait_for_room(job, result);
}

/* A repeatable call has waited for a crowded card, and a card without room for a context has none for less.
 */
static bool may_go_another_way(const Problem *problem, Result result)
{
    return result.outcome == NO_MEMORY && !result.error && !(result.is_crowded && problem->repeatable);
}

/* On as many devices as were asked for. Without room there, on all, and then on one. */
static Result solve_in_device_memory(const Problem *problem)
{
    const Drivers drivers = drivers_of(problem->operation);
    const int sizes[] = {drivers.spread ? (int)min(problem->devices, devices) : 1,
                         drivers.spread ? devices : 1, 1};
    Result result = {.outcome = NO_MEMORY};

    for (int i = 0; i < 3 && may_go_another_way(problem, result); i++)
        if (i == 0 || (sizes[i] != sizes[0] && sizes[i] != sizes[i - 1]))
            result =
                take_turn(&(Job){problem, NULL, sizes[i], sizes[i] > 1 ? drivers.spread : drivers.plain});
    return result;
}

/* Verification would copy the arrays only to find that they do not fit. */
static Result solve(const Problem *problem)
{
    const Job streaming = {problem, NULL, 1, drivers_of(problem->operation).streamed};
    const uint64_t most =
        model.arena.limit < model.card.memory_bytes ? model.arena.limit : model.card.memory_bytes;
    Result result = {.outcome = NO_MEMORY};

    if (!streaming.driver || (bytes_of(problem) <= (double)most * devices && !TUNED(forced_slab_panels)))
        result = problem->verify ? solve_and_verify(problem, solve_in_device_memory)
                                 : solve_in_device_memory(problem);
    if (!streaming.driver || !may_go_another_way(problem, result))
        return result;
    result = wait_for_room(&streaming, attempt(&streaming, ALONE, true));
    result.streamed = true;
    return result;
}

/* It takes nothing of the module's, so it waits for no other call. */
static Result queue_batch(const Batch *batch)
{
    Context own = model;
    Call call = {&own, stream_borrow(batch->stream)};

    own.team = (Team){1, {&own}};
    const size_t needed =
        (size_t)(batch_workspace(&call, batch) * batch->count * element_size(batch->problem.type));

    if (batch->workspace_query)
        *batch->workspace_query = needed;
    else if (needed > 0 &&
             (!batch->workspace || (uintptr_t)batch->workspace % 16 || batch->workspace_bytes < needed))
        fail(&call, NO_MEMORY, NULL);
    else
        batch_kernels(&call, batch, batch->workspace);
    return (Result){.outcome = own.outcome, .error = own.error};
}

static Result solve_batch(const Batch *batch)
{
    if (batch->on_device)
        return queue_batch(batch);
    return take_turn(&(Job){&batch->problem, batch, (int)min(batch->problem.devices, devices), NULL});
}

EXPORT const Backend BACKEND_TABLE = {platform_count, platform_describe, platform_are_linked, start,
                                      solve,          solve_batch};
