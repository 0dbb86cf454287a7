/* The GPU module runs on threads of hoist's own, while the caller only waits. So the caller's signals arrive
 * as they would in LAPACK, and a handler that jumps out of the call leaves no lock held and no thread
 * writing. */
#ifndef HOIST_CALL_THREADS_H
#define HOIST_CALL_THREADS_H

#include "shim/process/reason.h"

typedef struct {
    void (*work)(void *);
    void *argument;
    int is_abandoned; /* becomes 1 at such a jump, which then waits for the work's end */
} Task;

/* Runs it in the default floating-point environment, on the process's CPUs. Returns REASON_NONE, or why it
 * has not begun. */
Reason run_on_call_thread(Task *task);

#endif
