#include "attempts.h"

#include "batch.h"
#include "gpu/runtime/lifetime.h"
#include "gpu/runtime/sharing.h"

static Result run_in(const Team *team, const Job *job)
{
    const Task *const task = job->task;
    Call *call =
        begin_call(team, job->port, task->terms, task_bytes(task) > ONE_THREAD_SLOTS * TUNED(slot_bytes));
    BatchKernel kernel = KERNEL_AUTO;

    if (task->is_batch && !failed(call))
        run_host_batch(call, &task->batch, &kernel);
    const int64_t info = run_driver(call, job->driver, &task->problem);
    yield_multiprocessors(call);
    Result result = end_call(call, info);
    release_multiprocessors(call);
    result.kernel = kernel;
    return result;
}

static Result attempt(const Job *job, bool frees_arenas)
{
    const Team team = take_turn(job->port, job->devices, frees_arenas || job->devices > 1);

    if (team.size == 0)
        return failure(DEVICE_ERROR, "the host is out of memory");
    if (frees_arenas)
        free_arenas(&team);
    const Result result = run_in(&team, job);
    end_turn(&team);
    return result;
}

static bool is_card_full(Result result)
{
    return result.outcome == NO_MEMORY && result.lack != TOO_LARGE;
}

/* The program itself may be what fills the card, so the wait ends. */
static Result wait_for_room(const Job *job, Result result)
{
    enum { PAUSE_MILLISECONDS = 100 };

    for (int64_t waited = 0;
         job->task->terms.waits_for_room && is_card_full(result) && !is_abandoned(job->port);
         waited += PAUSE_MILLISECONDS) {
        if (waited >= TUNED(patience_milliseconds))
            return (Result){NO_MEMORY, .lack = WAITED_IN_VAIN};
        sleep_for(PAUSE_MILLISECONDS);
        result = attempt(job, true);
    }
    return result;
}

Result run_alone(const Job *job)
{
    return wait_for_room(job, attempt(job, true));
}

Result run_beside_others(const Job *job)
{
    const Result first = attempt(job, false);
    const bool may_be_theirs =
        first.outcome == NO_MEMORY || (first.outcome == DEVICE_ERROR && job->devices == 1);

    return may_be_theirs && !has_one_context() ? run_alone(job) : wait_for_room(job, first);
}
