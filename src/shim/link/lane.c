#include "lane.h"

#include <sys/mman.h>

#include "orders.h"

void open_lane(Lane *lane, Board *board, Layout layout, int number)
{
    lane->channel = &board->channels[number];
    lane->board = board;
    lane->slots = (char *)board + slots_offset(layout, number);
    lane->layout = layout;
    lane->is_wide = slot_count(layout, number) == WIDE_SLOTS;
    lane->worker_has_ended = lane->is_closing = lane->has_started_copiers = false;
    lane->copiers = lane->inside = lane->faulted_in = 0;
    lane->is_live = lane->has_guests = false;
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

static void copy_for(Lane *lane, bool is_guest)
{
    Bell *const bell = &lane->channel->to_copiers;

    for (unsigned seen = bell->rings; !lane->is_closing && (!is_guest || lane->has_guests);
         seen = bell->rings) {
        lane->inside++;
        const bool has_worked = lane->is_live && do_next_order(lane);
        lane->inside--;
        if (!has_worked && !spin_until_ring(bell, seen, now() + lane->layout.short_poll))
            sleep_until_ring(bell, seen, 0);
    }
    lane->copiers--;
}

static void *run_copier(void *lane)
{
    move_to_process_cpus();
    fault_in_slots(lane);
    copy_for(lane, false);
    return NULL;
}

static void *run_guest(void *lane)
{
    copy_for(lane, true);
    return NULL;
}

/* Each has at least two slots' worth to copy, which takes longer than its start. */
static int count_guests(const Lane *lane, Cpus *borrowed)
{
    const int64_t useful =
        min(lane->layout.copy_threads, task_bytes(&lane->task) / (2 * lane->layout.slot_bytes));

    return lane->is_wide ? (int)min(keep_further_cpus(borrowed), max(useful - copy_threads(lane), 0)) : 0;
}

/* A guest cannot move itself, since it would first need the caller's CPU. A cpuset may refuse the move. */
static bool start_guest(Lane *lane, const Cpus *cpus)
{
    pthread_t thread;

    if (!create_thread(&thread, "hoist-copy", run_guest, lane))
        return false;
    lane->copiers++;
    const bool has_moved = pthread_setaffinity_np(thread, sizeof *cpus, cpus->sets) == 0;
    pthread_detach(thread);
    return has_moved;
}

/* The caller starts them, so they have the program's descriptors for its handler of a fault. */
static void start_copiers(Lane *lane, int guests, const Cpus *borrowed)
{
    const int missing = lane->has_started_copiers ? 0 : copy_threads(lane) - 1;
    sigset_t all, callers;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    lane->has_started_copiers = true;
    for (int i = 0; i < missing && start_thread("hoist-copy", run_copier, lane); i++)
        lane->copiers++;
    lane->has_guests = guests > 0;
    for (int i = 0; i < guests && start_guest(lane, borrowed); i++)
        continue;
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

Result run_task(Lane *lane, const Task *task, const Cpus *borrowed)
{
    Channel *const channel = lane->channel;
    Cpus further;

    lane->task = *task;
    lane->has_overwritten = false;
    /* The last owner may have jumped out of its call. */
    if (!await_answer(lane))
        return judge(lane, false);

    if (borrowed)
        further = *borrowed;
    const int guests = borrowed ? count_guests(lane, &further) : 0;

    lane->task.terms.copy_threads = copy_threads(lane) + guests;
    lane->taken = channel->ordered;
    lane->is_live = true;
    channel->task = lane->task;
    channel->result = (Result){0};
    channel->is_abandoned = false;
    channel->asked++;
    wake_worker(lane);
    if (guests > 0 || (lane->is_wide && !lane->has_started_copiers))
        start_copiers(lane, guests, &further);

    const bool is_answered = await_answer(lane);
    end_task(lane);
    return judge(lane, is_answered);
}

void end_task(Lane *lane)
{
    const struct timespec moment = {.tv_nsec = 20000};

    lane->is_live = false;
    if (lane->has_guests) {
        lane->has_guests = false;
        ring(&lane->channel->to_copiers, EVERYONE);
    }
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
