/* The module's entry points. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "context.h"
#include "drivers.h"
#include "kernels/kernels.h"

static Context context;
static pid_t owner;
static atomic_bool exiting;

/* Held for a whole call. It is also the card's budget of blocks: a call has one kernel at a time whose blocks
 * wait for each other. It checks for errors, so that exit() from a signal handler does not wait for its own
 * thread. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* Runs before CUDA's own exit handlers, and lets another thread's call finish first. */
static void stop(void)
{
    exiting = true;
    if (getpid() == owner && pthread_mutex_lock(&lock) == 0)
        pthread_mutex_unlock(&lock);
}

static bool start(uint64_t memory_limit)
{
    if (!platform_open(&context.card) || !choose_tuning(&context.card, &context.tuning))
        return false;
    context.arena.limit = memory_limit;
    context.copiers = start_copiers(&context.tuning);
    owner = getpid();
    return context.copiers != NULL;
}

static int64_t drive(Call *call, const Problem *problem, const Batch *batch)
{
    static Driver *const drivers[] = {
#define ROUTINE(name, ...) drive_##name,
#include "routines.def"
#undef ROUTINE
    };
    if (batch && !failed(call))
        drive_batch(call, batch);
    return batch || failed(call) ? 0 : drivers[problem->operation](call, problem);
}

static Result solve_alone(const Problem *problem, const Batch *batch)
{
    static bool watching_exit;
    Visit visit;
    Result result = {.outcome = DEVICE_ERROR, .error = platform_enter(&visit)};

    if (!result.error) {
        Call *call = begin_call(&context);
        result = end_call(call, drive(call, problem, batch));
    }
    platform_leave(&visit);

    /* Exit handlers run last to first, and CUDA and cuBLAS register theirs as late as their first use. */
    if (!watching_exit)
        watching_exit = atexit(stop) == 0;
    return result;
}

/* Either the problem or the batch. */
static Result take_turn(const Problem *problem, const Batch *batch)
{
    if (pthread_mutex_lock(&lock) != 0)
        return (Result){.outcome = EXITING};
    const Result result = exiting ? (Result){.outcome = EXITING} : solve_alone(problem, batch);
    pthread_mutex_unlock(&lock);
    return result;
}

static Result solve(const Problem *problem)
{
    return take_turn(problem, NULL);
}

/* It takes nothing of the module's, so it waits for no other call. */
static Result queue_batch(const Batch *batch)
{
    Context own = {.card = context.card, .tuning = context.tuning};
    Call call = {&own, stream_borrow(batch->stream)};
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
    return batch->on_device ? queue_batch(batch) : take_turn(NULL, batch);
}

EXPORT const Backend BACKEND_TABLE = {start, solve, solve_batch};
