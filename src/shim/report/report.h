/* Counts a process's calls for its report. */
#ifndef HOIST_REPORT_H
#define HOIST_REPORT_H

#include "summary.h"

/* A call in progress. */
typedef struct {
    Row *row;
    int depth; /* the calls that it is inside */
    bool is_open;
} Visit;

/* The thread's calls are inside this one until it is left. One that XERBLA may jump out of has none. */
Visit enter_call(const char *routine, bool has_inner_calls);

/* Without a record, it is not counted. */
void leave_call(Visit visit, const Record *record);

bool has_counted_calls(void);

/* For the end of the process. Later calls are not counted. */
Summary *close_summary(void);

#endif
