/* One thread holds the socket, in a table of descriptors that the program cannot reach, and only waits for
 * the worker's end. A caller takes a lane, which keeps the shared memory mapped until it gives that back. */
#include "link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "identity.h"
#include "lane.h"
#include "meeting.h"
#include "shim/loader/objects.h"
#include "shim/machine/last_thread.h"
#include "shim/machine/machine.h"
#include "shim/process/jumps.h"
#include "shim/process/message.h"

typedef enum { UNLINKED, LINKING, LINKED, LEAVING, WITHOUT_CARD } State;

/* A forked child has zeros here. */
static struct {
    Bell changed; /* the state, or a lane has become free */
    _Atomic State state;
    _Atomic pid_t process;
    _Atomic uint64_t circumstances;
    atomic_int lanes, wide_lanes, waiting;
    _Atomic int64_t one_thread_bytes;
    atomic_int failures, failures_in_a_row, calls_to_skip;
} current;

static Lane lanes[MOST_CHANNELS];
static Greeting greeting;
/* The second are those that a call has waited for. When the first become known is up to the clock. */
static const ChosenCards *_Atomic cards, *_Atomic awaited_cards;
static const char *given_directory;

/* For the next link's thread. */
static Surroundings surroundings;
static bool is_early;

static void enter_state(State state)
{
    current.state = state;
    ring(&current.changed, EVERYONE);
}

/* A start that fails may take as long as one that works, so ever more calls go without a new one. */
static void note_failure(void)
{
    enum { MOST_DOUBLINGS = 10 };

    current.calls_to_skip = (1 << min(++current.failures_in_a_row, MOST_DOUBLINGS)) - 1;
    current.failures++;
    enter_state(UNLINKED);
}

static bool skips_start(void)
{
    const bool skips = current.calls_to_skip > 0;

    current.calls_to_skip -= skips;
    return skips;
}

static void remember_cards(const ChosenCards *chosen)
{
    const ChosenCards *const last = cards;
    // NOLINTNEXTLINE(*-memory-comparison): a difference in padding costs only a copy
    const bool is_known = last && memcmp(last, chosen, sizeof *chosen) == 0;
    ChosenCards *const copy = is_known ? NULL : malloc(sizeof *copy);

    if (copy)
        cards = memcpy(copy, chosen, sizeof *copy);
}

/* A process that leaves lets its other threads finish their calls, and the worker may end meanwhile. */
static void hold_link(const Meeting *meeting, Layout layout)
{
    const int count = channel_count(layout);

    for (int i = 0; i < count; i++)
        open_lane(&lanes[i], meeting->board, layout, i);
    current.lanes = count;
    current.wide_lanes = layout.devices;
    current.one_thread_bytes = ONE_THREAD_SLOTS * layout.slot_bytes;
    current.failures_in_a_row = 0;
    enter_state(LINKED);

    bool has_ended = has_hung_up(meeting, true);
    current.state = LEAVING;
    for (bool are_closed = false; !are_closed; has_ended = has_ended || has_hung_up(meeting, false)) {
        are_closed = true;
        for (int i = 0; i < count; i++) {
            if (has_ended)
                note_workers_end(&lanes[i]);
            are_closed &= try_to_close(&lanes[i]);
        }
        if (!are_closed)
            usleep(200);
    }
}

static void *run_link(void *unused)
{
    char directory[PATH_MAX];
    Meeting meeting = {surroundings, is_early, .socket = -1};

    move_to_process_cpus();
    current.circumstances = meeting.surroundings.circumstances;
    /* A tool needs its own descriptors to follow the worker. */
    if (syscall(SYS_close_range, meeting.surroundings.is_under_tool ? ~0U : 0, ~0U, CLOSE_RANGE_UNSHARE) ==
        0) {
        meet_worker(given_directory ? given_directory : own_directory(directory), &meeting, &greeting);
    } else {
        greeting.reception = CANNOT_SERVE;
        snprintf(greeting.trouble, sizeof greeting.trouble, "hoist needs close_range, from Linux 5.9: %s",
                 strerrordesc_np(errno));
    }
    free((void *)meeting.surroundings.environment);

    const Reception reception = greeting.reception;
    if (reception == WELCOME) {
        remember_cards(&greeting.cards);
        hold_link(&meeting, greeting.layout);
    }
    leave_worker(&meeting, greeting.layout);
    if (reception == CANNOT_SERVE)
        note_failure();
    else
        enter_state(reception == WELCOME ? UNLINKED : WITHOUT_CARD);
    end_meeting(&meeting);
    return unused;
}

static void forget_link(void)
{
    memset(&current, 0, sizeof current);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_link);
}

static void start_link_thread(bool early)
{
    surroundings = copy_surroundings();
    is_early = early;
    if (watch_for_last_thread() && start_thread("hoist-link", run_link, NULL))
        return;
    free((void *)surroundings.environment);
    greeting = (Greeting){CANNOT_SERVE, .trouble = "no thread can be started"};
    note_failure();
}

static void begin_linking(State from, bool early)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    sigset_t all, callers;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pthread_once(&once, watch_forks);
    current.process = getpid();
    if (atomic_compare_exchange_strong(&current.state, &from, LINKING))
        start_link_thread(early);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

static _Thread_local bool is_inside, is_waiting;
static _Thread_local const Cpus *borrowed;

static void set_waiting(bool waits)
{
    current.waiting += waits - is_waiting;
    is_waiting = waits;
}

/* Those that have been waiting get the time that they need to wake up. */
static Lane *take_free_lane(uintptr_t owner, int64_t bytes)
{
    enum { HEAD_START = 300000 };

    if (current.waiting > 0 && !is_waiting)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = HEAD_START}, NULL);
    for (int i = 0; i < (bytes > current.one_thread_bytes ? current.wide_lanes : current.lanes); i++)
        if (atomic_compare_exchange_strong(&lanes[i].owner, &(uintptr_t){FREE_LANE}, owner)) {
            set_waiting(false);
            return &lanes[i];
        }
    set_waiting(true);
    return NULL;
}

static void give_back(Lane *lane)
{
    end_task(lane);
    lane->owner = FREE_LANE;
}

static void leave_link(Lane *lane)
{
    lane->board->is_leaving = true;
    ring(&lane->board->to_worker, 1);
    give_back(lane);
}

/* Returns SOLVED if it has one. A worker that ends again and again before the first task is given up. */
static Outcome take_lane(uintptr_t owner, int64_t bytes, Lane **taken)
{
    enum { MOST_LINKS = 3 };
    const int failures = current.failures;

    for (int links = 0;;) {
        const unsigned seen = current.changed.rings;
        const State state = current.state;
        const uint64_t wanted = circumstances();

        /* A child of _Fork or of clone has run no handler. */
        if (state != UNLINKED && current.process != getpid())
            return DEVICE_ERROR;
        if (state == WITHOUT_CARD && current.circumstances == wanted)
            return NO_GPU;
        if (state == UNLINKED || state == WITHOUT_CARD) {
            if (current.failures != failures || links++ == MOST_LINKS || skips_start())
                return DEVICE_ERROR;
            begin_linking(state, false);
        }
        *taken = state == LINKED ? take_free_lane(owner, bytes) : NULL;
        if (*taken && current.circumstances == wanted)
            return SOLVED;
        if (*taken)
            leave_link(*taken);
        sleep_until_ring(&current.changed, seen, SECOND);
    }
}

static void give_back_own(void *owner)
{
    for (Lane *lane = lanes; lane < lanes + current.lanes; lane++)
        if (lane->owner == (uintptr_t)owner)
            give_back(lane);
    ring(&current.changed, EVERYONE);
    set_waiting(false);
    is_inside = false;
}

/* Without a task, it only makes the link. */
static Result in_lane(const Task *task)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    JumpGuard guard;
    Lane *lane;

    if (!machine_has_card() && !given_directory)
        return (Result){.outcome = NO_GPU};
    if (is_inside)
        return (Result){.outcome = INTERRUPTING};
    guard_against_jumps(&guard, give_back_own, &guard);
    is_inside = true;
    Result result = {.outcome = take_lane((uintptr_t)&guard, task ? task_bytes(task) : 0, &lane)};
    if (result.outcome == SOLVED && *greeting.complaint && !atomic_flag_test_and_set(&has_complained))
        say("%s", greeting.complaint);
    if (result.outcome == SOLVED && task)
        result = run_task(lane, task, borrowed);
    give_back_own(&guard);
    remove_guard(&guard, false);
    return result;
}

Result solve_in_worker(Task task)
{
    task.terms.may_poll = min(cpu_quota(), machine_cpus()) > 1;
    const Result result = in_lane(&task);
    awaited_cards = cards;
    return result;
}

void borrow_cpus(const Cpus *idle)
{
    borrowed = idle;
}

const ChosenCards *known_cards(void)
{
    return awaited_cards;
}

Outcome make_link(const ChosenCards **workers)
{
    const Outcome outcome = current.state == LINKED ? SOLVED : in_lane(NULL).outcome;

    awaited_cards = *workers = cards;
    return outcome == SOLVED && !*workers ? NO_MEMORY : outcome;
}

void link_in_background(void)
{
    if (current.state == UNLINKED && current.failures == 0 && machine_has_card())
        begin_linking(UNLINKED, true);
}

const Greeting *greet_worker(const char *directory)
{
    given_directory = directory;
    in_lane(NULL);
    return &greeting;
}
