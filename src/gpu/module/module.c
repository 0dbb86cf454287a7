/* The module's entry points. */
#include "contract/module.h"
#include "algorithms.h"
#include "attempts.h"
#include "base/own_threads.h"
#include "batch.h"
#include "gpu/multi/kernels.h"
#include "gpu/runtime/sharing.h"
#include "gpu/verify/verify.h"

static Context model; /* with nothing created */
static int devices;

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
    if (!platform_open(list, &model.card))
        return false;
    TUNED(multiprocessors) = min(TUNED(multiprocessors), model.card.multiprocessors);
    TUNED(copy_threads) = min(TUNED(copy_threads), cpus);
    return start_sharing(&model, list) && start_thread("hoist-idle", give_back_idle_memory, NULL);
}

/* Of its main arrays. */
static double bytes_of(Type type, int64_t m, int64_t n, int64_t nrhs)
{
    const double longest = (double)max(m, n), shortest = (double)(m > 0 ? min(m, n) : n);
    return longest * (shortest + (double)nrhs) * (double)element_size(type);
}

/* A repeatable call has waited for a crowded card, and a card without room for a context has none for less.
 */
static bool may_go_another_way(const Job *job, Result last)
{
    return last.outcome == NO_MEMORY &&
           (last.lack == TOO_LARGE || (last.lack == CROWDED && !job->terms.repeatable));
}

/* On as many devices as were asked for. Without room there, on all, and then on one. */
static Result solve_in_device_memory(const Problem *problem, const void *closure)
{
    const Choices choices = choices_for(problem);
    Job job = *(const Job *)closure;
    const int most = choices.multi_gpu ? devices : 1, asked = (int)min(job.terms.devices, most);
    const int counts[] = {asked, asked < most ? most : 0, asked > 1 ? 1 : 0};
    Result result = {NO_MEMORY, .lack = TOO_LARGE};

    job.problem = problem;
    for (int i = 0; i < 3 && may_go_another_way(&job, result); i++) {
        job.devices = counts[i];
        job.driver = job.devices > 1 ? choices.multi_gpu : choices.algorithm->driver;
        if (job.devices > 0)
            result = run_beside_others(&job);
    }
    return result;
}

static bool cannot_fit(const Job *job)
{
    const uint64_t each =
        model.arena.limit < model.card.memory_bytes ? model.arena.limit : model.card.memory_bytes;
    return job->bytes > (double)each * devices || TUNED(forced_slab_panels);
}

/* Where the problem cannot fit, verification would copy the arrays only to find that. */
static Result solve(const Problem *p, Terms given, const int *is_abandoned)
{
    const Choices choices = choices_for(p);
    const Job job = {p,
                     .driver = choices.out_of_core,
                     .devices = 1,
                     bytes_of(p->type, p->m, p->n, p->nrhs),
                     given,
                     is_abandoned};
    Result result = {NO_MEMORY, .lack = TOO_LARGE};

    if (!choices.out_of_core || !cannot_fit(&job))
        result = given.verify ? solve_and_verify(choices.algorithm, p, solve_in_device_memory, &job)
                              : solve_in_device_memory(p, &job);
    if (!choices.out_of_core || !may_go_another_way(&job, result))
        return result;
    result = run_alone(&job);
    result.streamed = true;
    return result;
}

/* One on the device takes nothing of the module's, so it waits for no other call. */
static Result solve_batch(const Batch *batch, Terms given, const int *is_abandoned)
{
    const BatchProblem *p = &batch->problem;

    if (batch->on_device)
        return queue_device_batch(&model.card, batch);
    return run_beside_others(&(Job){.batch = batch,
                                    .devices = (int)min(given.devices, devices),
                                    bytes_of(p->type, p->m, p->n, p->nrhs) * (double)batch->count,
                                    given,
                                    is_abandoned});
}

EXPORT const Backend BACKEND_TABLE = {platform_count, platform_describe, platform_are_linked, start,
                                      solve,          solve_batch};
