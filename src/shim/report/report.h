/* HOIST_REPORT: a table at exit. */
#ifndef HOIST_REPORT_H
#define HOIST_REPORT_H

#include "log.h"

/* One routine's totals. Starts out zeroed. There is no lock, which a signal handler could jump away from. */
typedef struct Tally {
    struct Tally *_Atomic next;
    const char *_Atomic routine;
    _Atomic int64_t gpu_calls, gpu_time, cpu_calls, cpu_time;
    _Atomic int64_t stayed[REASON_COUNT];
    struct {
        const char *_Atomic name;
        _Atomic int64_t most, below_limit; /* the second is INT64_MAX minus the least */
    } sizes[MOST_FIELDS];
} Tally;

void report_call(Tally *tally, const Record *record);

#endif
