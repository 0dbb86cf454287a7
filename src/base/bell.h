/* How a thread waits for one that may be in another process. It reads the rings, finds nothing to do, and
 * waits for another number. Nothing is locked, so either side may stop or die at any point. */
#ifndef HOIST_BELL_H
#define HOIST_BELL_H

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "own_threads.h"

typedef struct {
    _Alignas(128) atomic_uint rings;
    atomic_uint sleepers;
} Bell;

enum { EVERYONE = INT_MAX };

/* All who poll notice it, and so many of those who sleep. */
static inline void ring(Bell *bell, int sleepers)
{
    bell->rings++;
    if (sleepers > 0 && bell->sleepers > 0)
        syscall(SYS_futex, &bell->rings, FUTEX_WAKE, sleepers);
}

/* It may return early. Without a limit, the nanoseconds are 0. */
static inline void sleep_until_ring(Bell *bell, unsigned seen, int64_t nanoseconds)
{
    const struct timespec limit = {nanoseconds / SECOND, nanoseconds % SECOND};

    bell->sleepers++;
    syscall(SYS_futex, &bell->rings, FUTEX_WAIT, seen, nanoseconds ? &limit : NULL);
    bell->sleepers--;
}

/* These two return whether it has rung before the end. */

static inline bool spin_until_ring(const Bell *bell, unsigned seen, int64_t end)
{
    while (bell->rings == seen && now() < end)
        relax();
    return bell->rings != seen;
}

/* If a yield takes long, another thread wants the CPU. Polling would then take its time, and would not even
 * end sooner than a sleep. */
static inline bool poll_until_ring(const Bell *bell, unsigned seen, int64_t end)
{
    enum { SPIN = 10000, LONG_YIELD = 100000, PAUSE = 50000000 };
    static _Atomic int64_t polls_from;

    for (int64_t time = now(); time < end && time >= polls_from;) {
        const int64_t before = time + SPIN;

        if (spin_until_ring(bell, seen, before))
            return true;
        sched_yield();
        time = now();
        if (time - before > LONG_YIELD)
            polls_from = time + PAUSE;
    }
    return bell->rings != seen;
}

#endif
