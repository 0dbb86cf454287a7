/* A handler may interrupt a caller anywhere. So all that the caller has done shows in one word for each
 * deputy, and it can take each step twice. */
#include "deputies.h"

#include <dlfcn.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "environment.h"
#include "jumps.h"
#include "last_thread.h"
#include "machine.h"
#include "own_threads.h"

/* Times are in nanoseconds. Waking a thread takes 0.2 ms in a virtual machine, so each side polls until that
 * is a hundredth of its wait. */
enum { DEPUTIES = 8 * MOST_DEVICES, POLLING = 20000000, SECOND = 1000000000 };

/* A task is one of the first two, or an errand's address, to which TAKEN is added once the work has begun. */
enum { FREE = 0, WITHDRAWN = 2, TAKEN = 1 };

typedef struct {
    _Atomic uintptr_t task;
    atomic_uint changes; /* a futex */
    atomic_bool exists;
} Deputy;

static Deputy deputies[DEPUTIES];
static _Atomic int64_t polls_from = INT64_MAX; /* the time from which a CPU is taken to be spare */

static void announce_change(Deputy *deputy)
{
    deputy->changes++;
    syscall(SYS_futex, &deputy->changes, FUTEX_WAKE_PRIVATE, INT_MAX);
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

/* Returns if the task is another, and otherwise sooner or later. With several calls at once, the CPUs are
 * needed. */
static void await_change(Deputy *deputy, uintptr_t task, int64_t polls_until, const struct timespec *limit)
{
    const unsigned seen = deputy->changes;

    if (deputy->task != task)
        return;
    const int64_t time = now();
    if (deputy == deputies && deputies[1].task == FREE && time >= polls_from && time < polls_until)
        poll_once(time);
    else
        syscall(SYS_futex, &deputy->changes, FUTEX_WAIT_PRIVATE, seen, limit);
}

static bool replace_task(Deputy *deputy, uintptr_t old, uintptr_t task)
{
    return atomic_compare_exchange_strong(&deputy->task, &old, task);
}

/* CUDA needs the dynamic loader at any time. A constructor that holds the loader's lock may be waiting for
 * the caller, so a deputy takes an errand only once it has got through that lock. */
static void serve(void *argument)
{
    Deputy *deputy = argument;

    move_to_process_cpus();
    if (process_cpus() > 1)
        polls_from = 0;
    for (;;) {
        for (const int64_t polls_until = now() + POLLING; deputy->task == FREE;)
            await_change(deputy, FREE, polls_until, NULL);
        dlsym(RTLD_DEFAULT, "malloc"); // NOLINT(bugprone-unused-return-value): it is for the lock

        const uintptr_t task = deputy->task;
        if (task != WITHDRAWN && replace_task(deputy, task, task + TAKEN)) {
            const Errand *errand = (const Errand *)task; // NOLINT(performance-no-int-to-ptr)
            errand->work(errand->argument);
        }
        deputy->task = FREE;
        announce_change(deputy);
    }
}

static void *run_deputy(void *deputy)
{
    in_default_environment(serve, deputy);
    return NULL;
}

static bool rouse(Deputy *deputy)
{
    sigset_t all, callers;

    if (!deputy->exists) {
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &callers);
        deputy->exists = watch_for_last_thread() && start_thread("hoist-call", run_deputy, deputy);
        if (!deputy->exists)
            deputy->task = FREE;
        pthread_sigmask(SIG_SETMASK, &callers, NULL);
    }
    announce_change(deputy);
    return deputy->exists;
}

/* A deputy that is at work may hold the loader's lock itself, for seconds if CUDA comes from a cold disk. */
static int64_t patience(void)
{
    enum { BESIDE_A_DEPUTY = 20 };
    uintptr_t tasks = 0;

    for (const Deputy *deputy = deputies; deputy < deputies + DEPUTIES; deputy++)
        tasks |= deputy->task;
    return (int64_t)SECOND * LOADER_PATIENCE_SECONDS * (tasks & TAKEN ? BESIDE_A_DEPUTY : 1);
}

/* False if the errand had to be withdrawn. */
static bool await_errand(Deputy *deputy, uintptr_t offer)
{
    const int64_t start = now();

    while (deputy->task == offer) {
        if (now() - start > patience() && replace_task(deputy, offer, WITHDRAWN))
            return false;
        await_change(deputy, offer, start + POLLING, &(struct timespec){.tv_nsec = SECOND / 4});
    }
    while (deputy->task == offer + TAKEN)
        await_change(deputy, offer + TAKEN, start + POLLING, NULL);
    return true;
}

static void abandon(void *argument)
{
    Errand *errand = argument;
    const uintptr_t offer = (uintptr_t)errand;

    __atomic_store_n(&errand->is_abandoned, 1, __ATOMIC_RELAXED);
    for (Deputy *deputy = deputies; deputy < deputies + DEPUTIES; deputy++)
        if ((deputy->task | TAKEN) == offer + TAKEN && rouse(deputy))
            await_errand(deputy, offer);
}

/* NULL while one is held up by the loader. It gets a moment to show that it no longer is. */
static Deputy *offer_to_deputy(uintptr_t offer)
{
    const struct timespec moment = {.tv_nsec = SECOND / 100};

    for (;; syscall(SYS_nanosleep, &moment, NULL))
        for (Deputy *deputy = deputies; deputy < deputies + DEPUTIES; deputy++) {
            await_change(deputy, WITHDRAWN, 0, &moment);
            if (deputy->task == WITHDRAWN)
                return NULL;
            if (replace_task(deputy, FREE, offer))
                return deputy;
        }
}

Reason delegate(Errand *errand)
{
    JumpGuard guard;

    guard_against_jumps(&guard, abandon, errand);
    Deputy *const deputy = offer_to_deputy((uintptr_t)errand);
    const Reason reason = deputy && !rouse(deputy)                            ? REASON_NO_GPU
                          : deputy && await_errand(deputy, (uintptr_t)errand) ? REASON_NONE
                                                                              : REASON_LOADING;
    remove_guard(&guard, false);
    return reason;
}
