#include "attempts.h"

#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "gpu/runtime/lifetime.h"
#include "gpu/runtime/sharing.h"

static _Atomic pid_t owner;

/* Runs before CUDA's own exit handlers. */
static void stop(void)
{
    if (getpid() == owner)
        stop_sharing();
}

/* Exit handlers run last to first. CUDA and cuBLAS register theirs as late as their first use, and the module
 * for batches has a CUDA runtime of its own. */
static void watch_exit(const Job *job)
{
    static atomic_bool has_run[2];

    if (atomic_exchange(&has_run[job->batch != NULL], true))
        return;
    owner = getpid();
    atexit(stop);
}

static Result run_in(Context *context, const Job *job)
{
    const Team team = job->devices > 1 ? first_devices(job->devices) : (Team){1, {context}};
    Call *call = begin_call(&team, job->terms, job->is_abandoned);

    if (job->batch && !failed(call))
        run_host_batch(call, job->batch);
    const int64_t info = run_driver(call, job->driver, job->problem);
    if (multiprocessors_are_wanted(call))
        release_multiprocessors(call);
    const Result result = end_call(call, info);
    release_multiprocessors(call);
    return result;
}

static Result attempt(const Job *job, Need need, bool frees_arenas)
{
    Context *context = take_context(job->devices > 1 ? ALONE : need);
    Visit visit;

    if (!context)
        return (Result){.outcome = EXITING};
    if (frees_arenas)
        free_arenas();
    const Error error = platform_enter(&visit, context->device);
    const Result result =
        error ? (Result){outcome_of(error), .error = error, .lack = NO_CONTEXT} : run_in(context, job);
    platform_leave(&visit);
    watch_exit(job);
    return_context(context);
    return result;
}

static bool is_card_full(Result result)
{
    return result.outcome == NO_MEMORY && result.lack != TOO_LARGE;
}

/* The program itself may be what fills the card, so the wait ends. After one that was in vain, calls do not
 * wait until one has found room. */
static Result wait_for_room(const Job *job, Result result)
{
    enum { PAUSE_MILLISECONDS = 100 };
    static atomic_bool was_in_vain;

    for (int64_t waited = 0;
         job->terms.repeatable && is_card_full(result) && !was_in_vain && !is_raised(job->is_abandoned);
         waited += PAUSE_MILLISECONDS) {
        if (waited >= TUNED(patience_milliseconds)) {
            was_in_vain = true;
            return (Result){NO_MEMORY, .lack = WAITED_IN_VAIN};
        }
        sleep_for(PAUSE_MILLISECONDS);
        result = attempt(job, ALONE, true);
    }
    if (result.outcome == SOLVED)
        was_in_vain = false;
    return result;
}

Result run_alone(const Job *job)
{
    return wait_for_room(job, attempt(job, ALONE, true));
}

Result run_beside_others(const Job *job)
{
    const Result first =
        attempt(job, job->bytes > (double)TUNED(one_thread_bytes) ? FIRST_CONTEXT : ANY_CONTEXT, false);
    const bool may_be_theirs =
        first.outcome == NO_MEMORY || (first.outcome == DEVICE_ERROR && job->devices == 1);

    return may_be_theirs && !has_one_context() ? run_alone(job) : wait_for_room(job, first);
}
