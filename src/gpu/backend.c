/* The module's entry points. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "context.h"
#include "drivers.h"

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

static int64_t drive(Call *call, const Problem *problem)
{
    static Driver *const drivers[] = {
#define ROUTINE(name, ...) drive_##name,
#include "routines.def"
#undef ROUTINE
    };
    return failed(call) ? 0 : drivers[problem->operation](call, problem);
}

static Result solve_alone(const Problem *problem)
{
    static bool watching_exit;
    Visit visit;
    Result result = {.outcome = DEVICE_ERROR, .error = platform_enter(&visit)};

    if (!result.error) {
        Call *call = begin_call(&context);
        result = end_call(call, drive(call, problem));
    }
    platform_leave(&visit);

    /* Exit handlers run last to first, and CUDA and cuBLAS register theirs as late as their first use. */
    if (!watching_exit)
        watching_exit = atexit(stop) == 0;
    return result;
}

static Result solve(const Problem *problem)
{
    if (pthread_mutex_lock(&lock) != 0)
        return (Result){.outcome = EXITING};
    const Result result = exiting ? (Result){.outcome = EXITING} : solve_alone(problem);
    pthread_mutex_unlock(&lock);
    return result;
}

EXPORT const Backend BACKEND_TABLE = {start, solve};
