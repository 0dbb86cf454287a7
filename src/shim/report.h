/* HOIST_REPORT: a table at exit. */
#ifndef HOIST_REPORT_H
#define HOIST_REPORT_H

#include "log.h"

/* One routine's totals. Starts out zeroed. */
typedef struct Tally {
    struct Tally *next;
    const char *routine;
    int64_t gpu_calls, gpu_time, cpu_calls, cpu_time;
    int64_t stayed[REASON_COUNT];
    struct {
        const char *name;
        int64_t least, most;
    } sizes[MOST_FIELDS];
} Tally;

void report_call(Tally *tally, const Record *record);

#endif
