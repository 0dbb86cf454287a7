#include "lane.h"

#include <sys/mman.h>

#include "orders.h"
#include "shim/machine/machine.h"

void open_lane(Lane *lane, Board *board, Layout layout, int number)
{
    lane->channel = &board->channels[number];
    lane->board = board;
    lane->slots = (char *)board + slots_offset(layout, number);
    lane->layout = layout;
    lane->is_wide = slot_count(layout, number) == WIDE_SLOTS;
    lane->worker_has_ended = lane->is_closing = lane->has_started_copiers = false;
    lane->copiers = lane->inside = lane->faulted_in = 0;
    lane->is_live = false;
    lane->owner = FREE_LANE;
}

/* Returns false if there is none. */
static bool do_next_order(Lane *lane)
{
    Channel *const channel = lane->channel;
    unsigned number = lane->taken;
    int slot;

    do {
        if (number == channel->ordered)
            return false;
        slot = channel->queue[number % WIDE_SLOTS];
    } while (!atomic_compare_exchange_weak(&lane->taken, &number, number + 1));

    /* The worker keeps pieces apart, but ThreadSanitizer sees only this count do so. */
    atomic_fetch_add(&lane->done, 0);
    if (overwrites_input(&lane->task, &channel->slots[slot].order))
        lane->has_overwritten = true;
    do_order(&lane->task, &channel->slots[slot], lane->slots + slot * lane->layout.slot_bytes);
    lane->done++;
    channel->slots[slot].is_done = true;
    ring(&channel->to_worker, EVERYONE);
    return true;
}

static int copy_threads(const Lane *lane)
{
    return lane->is_wide ? (int)min(process_cpus(), lane->layout.copy_threads) : 1;
}

/* While the worker creates its context, which it would otherwise follow with this on one thread. */
static void fault_in_slots(Lane *lane)
{
    const int slots = slots_for(copy_threads(lane));

    for (int slot; lane->board->is_first && (slot = lane->faulted_in++) < slots;)
        madvise(lane->slots + slot * lane->layout.slot_bytes, (size_t)lane->layout.slot_bytes,
                MADV_POPULATE_WRITE);
}

static void *run_copier(void *argument)
{
    Lane *const lane = argument;
    Bell *const bell = &lane->channel->to_copiers;

    move_to_process_cpus();
    fault_in_slots(lane);
    for (unsigned seen = bell->rings; !lane->is_closing; seen = bell->rings) {
        lane->inside++;
        const bool has_worked = lane->is_live && do_next_order(lane);
        lane->inside--;
        if (!has_worked && !spin_until_ring(bell, seen, now() + lane->layout.short_poll))
            sleep_until_ring(bell, seen, 0);
    }
    lane->copiers--;
    return NULL;
}

/* The caller starts them, so they have the program's descriptors for its handler of a fault. */
static void start_copiers(Lane *lane, int threads)
{
    sigset_t all, callers;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    lane->has_started_copiers = true;
    for (int i = 1; i < threads && start_thread("hoist-copy", run_copier, lane); i++)
        lane->copiers++;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

/* False if the worker has ended without one. */
static bool await_answer(Lane *lane)
{
    Channel *const channel = lane->channel;
    const int64_t patience = lane->task.terms.may_poll ? lane->layout.long_poll : 0;

    for (int64_t polls_until = now() + patience;;) {
        const unsigned seen = channel->to_caller.rings;
        const bool has_ended = lane->worker_has_ended;

        if (channel->answered == channel->asked)
            return true;
        if (has_ended)
            return false;
        if (!(lane->is_live && do_next_order(lane)) &&
            !poll_until_ring(&channel->to_caller, seen, channel->is_queued ? 0 : polls_until))
            sleep_until_ring(&channel->to_caller, seen, 0);
        polls_until = now() + patience;
    }
}

static void wake_worker(const Lane *lane)
{
    ring(&lane->channel->to_worker, EVERYONE);
    if (!lane->channel->has_thread)
        ring(&lane->board->to_worker, 1);
}

/* Only the program knows whether what has been written was input. */
static Result judge(const Lane *lane, bool is_answered)
{
    Result result = lane->channel->result;

    if (!is_answered) {
        result.error[sizeof result.error - 1] = '\0';
        result = failure(DEVICE_ERROR, *result.error ? result.error : "the worker has ended");
    }
    if (result.outcome != SOLVED && lane->has_overwritten)
        result.outcome = HALF_WRITTEN;
    else if (result.outcome == HALF_WRITTEN)
        result.outcome = DEVICE_ERROR;
    return result;
}

Result run_task(Lane *lane, const Task *task)
{
    Channel *const channel = lane->channel;

    lane->task = *task;
    lane->has_overwritten = false;
    /* The last owner may have jumped out of its call. */
    if (!await_answer(lane))
        return judge(lane, false);

    lane->task.terms.copy_threads = copy_threads(lane);
    lane->taken = channel->ordered;
    lane->is_live = true;
    channel->task = lane->task;
    channel->result = (Result){0};
    channel->is_abandoned = false;
    channel->asked++;
    wake_worker(lane);
    if (lane->is_wide && !lane->has_started_copiers)
        start_copiers(lane, lane->task.terms.copy_threads);

    const bool is_answered = await_answer(lane);
    end_task(lane);
    return judge(lane, is_answered);
}

void end_task(Lane *lane)
{
    const struct timespec moment = {.tv_nsec = 20000};

    lane->is_live = false;
    if (lane->channel->answered != lane->channel->asked) {
        lane->channel->is_abandoned = true;
        wake_worker(lane);
    }
    for (int i = 0; lane->inside > 0; i++)
        i < 10 ? relax() : (void)syscall(SYS_nanosleep, &moment, NULL);
}

void note_workers_end(Lane *lane)
{
    lane->worker_has_ended = true;
    ring(&lane->channel->to_caller, 1);
}

bool try_to_close(Lane *lane)
{
    uintptr_t owner = FREE_LANE;

    if (!atomic_compare_exchange_strong(&lane->owner, &owner, CLOSED_LANE) && owner != CLOSED_LANE)
        return false;
    lane->is_closing = true;
    ring(&lane->channel->to_copiers, EVERYONE);
    return lane->copiers == 0;
}
