/* The module's entry points. */
#include "contract/module.h"
#include "algorithms.h"
#include "attempts.h"
#include "base/own_threads.h"
#include "gpu/multi/kernels.h"
#include "gpu/runtime/lifetime.h"
#include "gpu/runtime/sharing.h"

static Context model; /* with nothing created */
static int devices;

static void *give_back_idle_memory(void *unused)
{
    for (;;) {
        await_idling(TUNED(idle_milliseconds));
        take_bare_turn(true);
        free_arenas(NULL);
        end_bare_turn();
    }
    return unused;
}

static bool start(const Devices *list, uint64_t memory_limit, Layout *layout)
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
    platform_open(list, &model.card);
    TUNED(multiprocessors) = min(TUNED(multiprocessors), model.card.multiprocessors);
    *layout = (Layout){devices, (int)TUNED(copy_threads), TUNED(slot_bytes),
                       1000 * TUNED(long_poll_microseconds), 1000 * TUNED(short_poll_microseconds)};
    start_sharing(&model, list);
    return start_thread("hoist-idle", give_back_idle_memory, NULL);
}

static void warm_up(void)
{
    const Team team = take_turn(NULL, 1, false);

    if (team.size == 0)
        return;
    warm_up_context(team.members[0]);
    end_turn(&team);
}

static void stop(void)
{
    take_bare_turn(true);
}

/* A repeatable call has waited for a crowded card, and a card without room for a context has none for less.
 */
static bool may_go_another_way(const Job *job, Result last)
{
    return last.outcome == NO_MEMORY &&
           (last.lack == TOO_LARGE || (last.lack == CROWDED && !job->task->terms.repeatable));
}

/* On as many devices as were asked for. Without room there, on all, and then on one. */
static Result solve_in_device_memory(Job job, Choices choices)
{
    const int most = choices.multi_gpu ? devices : 1, asked = (int)min(job.task->terms.devices, most);
    const int counts[] = {asked, asked < most ? most : 0, asked > 1 ? 1 : 0};
    Result result = {NO_MEMORY, .lack = TOO_LARGE};

    for (int i = 0; i < 3 && may_go_another_way(&job, result); i++) {
        job.devices = counts[i];
        job.driver = job.devices > 1 ? choices.multi_gpu : choices.on_one;
        if (job.devices > 0)
            result = run_beside_others(&job);
    }
    return result;
}

static bool cannot_fit(const Task *task)
{
    return exceeds_devices(task, devices, model.card.memory_bytes, model.arena.limit) ||
           TUNED(forced_slab_panels);
}

static Result solve(Port *port, const Task *task)
{
    if (task->is_batch)
        return run_beside_others(&(Job){port, task, .devices = (int)min(task->terms.devices, devices)});

    const Choices choices = choices_for(&task->problem);
    const Job job = {port, task, choices.out_of_core, .devices = 1};
    Result result = {NO_MEMORY, .lack = TOO_LARGE};

    if (!choices.out_of_core || !cannot_fit(task))
        result = solve_in_device_memory(job, choices);
    if (!choices.out_of_core || !may_go_another_way(&job, result))
        return result;
    result = run_alone(&job);
    result.streamed = true;
    return result;
}

EXPORT const Backend BACKEND_TABLE = {
    platform_count, platform_describe,  platform_are_linked, start,      warm_up,
    stop,           platform_is_broken, open_port,           close_port, solve};
