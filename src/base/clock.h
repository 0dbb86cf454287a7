#ifndef HOIST_CLOCK_H
#define HOIST_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { SECOND = 1000000000 };

/* In nanoseconds. */
static inline int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}

#endif
