/* A handler may interrupt a caller anywhere. So all that the caller has done shows in one word for each
 * call thread, and it can take each step twice. */
#include "call_threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/own_threads.h"
#include "contract/cards.h"
#include "last_thread.h"
#include "machine.h"
#include "shim/process/environment.h"
#include "shim/process/jumps.h"

/* Times are in nanoseconds. Waking a thread takes 0.2 ms in a virtual machine, so each side polls until that
 * is a hundredth of its wait. */
enum { CALL_THREADS = 8 * MOST_DEVICES, POLLING = 20000000, SECOND = 1000000000 };

/* A state is one of the first two, or a task's address, to which TAKEN is added once the work has begun. */
enum { FREE = 0, WITHDRAWN = 2, TAKEN = 1 };

typedef struct {
    _Atomic uintptr_t state;
    atomic_uint changes; /* a futex */
    atomic_bool exists;
} CallThread;

static CallThread call_threads[CALL_THREADS];
static _Atomic int64_t polls_from = INT64_MAX; /* the time from which a CPU is taken to be spare */

static void announce_change(CallThread *thread)
{
    thread->changes++;
    syscall(SYS_futex, &thread->changes, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* If that takes long, another thread wants the CPU. Polling would then take its time, and would not even end
 * sooner than a sleep. */
static void poll_once(int64_t start)
{
    enum { LONG_YIELD = 100000, PAUSE = 50000000 };

    relax();
    sched_yield();
    if (now() - start > LONG_YIELD)
        polls_from = now() + PAUSE;
}

/* Returns if the state is another, and otherwise sooner or later. With several calls at once, the CPUs are
 * needed. */
static void await_change(CallThread *thread, uintptr_t state, int64_t polls_until,
                         const struct timespec *limit)
{
    const unsigned seen = thread->changes;

    if (thread->state != state)
        return;
    const int64_t time = now();
    if (thread == call_threads && call_threads[1].state == FREE && time >= polls_from && time < polls_until)
        poll_once(time);
    else
        syscall(SYS_futex, &thread->changes, FUTEX_WAIT_PRIVATE, seen, limit);
}

static bool replace_state(CallThread *thread, uintptr_t old, uintptr_t state)
{
    return atomic_compare_exchange_strong(&thread->state, &old, state);
}

/* CUDA needs the dynamic loader at any time. A constructor that holds the loader's lock may be waiting for
 * the caller, so a call thread takes a task only once it has got through that lock. */
static void serve(void *argument)
{
    CallThread *thread = argument;

    move_to_process_cpus();
    if (process_cpus() > 1)
        polls_from = 0;
    for (;;) {
        for (const int64_t polls_until = now() + POLLING; thread->state == FREE;)
            await_change(thread, FREE, polls_until, NULL);
        dlsym(RTLD_DEFAULT, "malloc"); // NOLINT(bugprone-unused-return-value): it is for the lock

        const uintptr_t state = thread->state;
        if (state != WITHDRAWN && replace_state(thread, state, state + TAKEN)) {
            const Task *task = (const Task *)state; // NOLINT(performance-no-int-to-ptr)
            task->work(task->argument);
        }
        thread->state = FREE;
        announce_change(thread);
    }
}

static void *run_call_thread(void *thread)
{
    in_default_environment(serve, thread);
    return NULL;
}

static bool rouse(CallThread *thread)
{
    sigset_t all, callers;

    if (!thread->exists) {
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &callers);
        thread->exists = watch_for_last_thread() && start_thread("hoist-call", run_call_thread, thread);
        if (!thread->exists)
            thread->state = FREE;
        pthread_sigmask(SIG_SETMASK, &callers, NULL);
    }
    announce_change(thread);
    return thread->exists;
}

/* A call thread that is at work may hold the loader's lock itself, for seconds if CUDA comes from a cold
 * disk. */
static int64_t patience(void)
{
    enum { BESIDE_A_CALL = 20 };
    uintptr_t states = 0;

    for (const CallThread *thread = call_threads; thread < call_threads + CALL_THREADS; thread++)
        states |= thread->state;
    return (int64_t)SECOND * LOADER_PATIENCE_SECONDS * (states & TAKEN ? BESIDE_A_CALL : 1);
}

/* False if the task had to be withdrawn. */
static bool await_task(CallThread *thread, uintptr_t offer)
{
    const int64_t start = now();

    while (thread->state == offer) {
        if (now() - start > patience() && replace_state(thread, offer, WITHDRAWN))
            return false;
        await_change(thread, offer, start + POLLING, &(struct timespec){.tv_nsec = SECOND / 4});
    }
    while (thread->state == offer + TAKEN)
        await_change(thread, offer + TAKEN, start + POLLING, NULL);
    return true;
}

static void abandon(void *argument)
{
    Task *task = argument;
    const uintptr_t offer = (uintptr_t)task;

    __atomic_store_n(&task->is_abandoned, 1, __ATOMIC_RELAXED);
    for (CallThread *thread = call_threads; thread < call_threads + CALL_THREADS; thread++)
        if ((thread->state | TAKEN) == offer + TAKEN && rouse(thread))
            await_task(thread, offer);
}

/* NULL while one is held up by the loader. It gets a moment to show that it no longer is. */
static CallThread *offer_to_thread(uintptr_t offer)
{
    const struct timespec moment = {.tv_nsec = SECOND / 100};

    for (;; syscall(SYS_nanosleep, &moment, NULL))
        for (CallThread *thread = call_threads; thread < call_threads + CALL_THREADS; thread++) {
            await_change(thread, WITHDRAWN, 0, &moment);
            if (thread->state == WITHDRAWN)
                return NULL;
            if (replace_state(thread, FREE, offer))
                return thread;
        }
}

Reason run_on_call_thread(Task *task)
{
    JumpGuard guard;

    guard_against_jumps(&guard, abandon, task);
    CallThread *const thread = offer_to_thread((uintptr_t)task);
    const Reason reason = thread && !rouse(thread)                        ? REASON_NO_GPU
                          : thread && await_task(thread, (uintptr_t)task) ? REASON_NONE
                                                                          : REASON_LOADING;
    remove_guard(&guard, false);
    return reason;
}
