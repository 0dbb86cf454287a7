/* The module's entry points. */
#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "drivers.h"
#include "kernels/kernels.h"
#include "sharing.h"

static Context model; /* with nothing created */
static CardFacts facts;
static pid_t owner;

/* Runs before CUDA's own exit handlers. */
static void stop(void)
{
    if (getpid() == owner)
        stop_sharing();
}

static bool start(uint64_t memory_limit)
{
    model.arena.limit = memory_limit;
    owner = getpid();
    return platform_open(&model.card, &facts) && choose_tuning(&model.card, &model.tuning) &&
           start_sharing(&model);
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

/* Either the problem or the batch. */
static Result attempt(Need need, const Problem *problem, const Batch *batch)
{
    static atomic_flag watching_exit = ATOMIC_FLAG_INIT;
    Context *context = take_context(need);
    Visit visit;

    if (!context)
        return (Result){.outcome = EXITING};
    Result result = {.outcome = DEVICE_ERROR, .error = platform_enter(&visit)};
    if (!result.error) {
        Call *call = begin_call(context);
        if (need == ALONE)
            free_other_arenas(context);
        const int64_t info = drive(call, problem, batch);
        if (multiprocessors_are_wanted())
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

/* Other calls must not cost this one its route, so it tries again without them if they may have. */
static Result take_turn(const Problem *problem, const Batch *batch)
{
    const Problem *p = batch ? &batch->problem : problem;
    const double longest = (double)max(p->m, p->n), shortest = (double)(p->m > 0 ? min(p->m, p->n) : p->n);
    const double elements = longest * (shortest + (double)p->nrhs) * (double)(batch ? batch->count : 1);
    const bool is_large = elements * (double)element_size(p->type) > (double)model.tuning.one_thread_bytes;
    const Result result = attempt(is_large ? FIRST_CONTEXT : ANY_CONTEXT, problem, batch);

    if ((result.outcome == NO_MEMORY || result.outcome == DEVICE_ERROR) && !has_one_context())
        return attempt(ALONE, problem, batch);
    return result;
}

static Result solve(const Problem *problem)
{
    return take_turn(problem, NULL);
}

/* It takes nothing of the module's, so it waits for no other call. */
static Result queue_batch(const Batch *batch)
{
    Context own = model;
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

EXPORT const Backend BACKEND_TABLE = {start, solve, solve_batch, &facts};
