/* The program's side of a channel. A signal handler may jump out of a call anywhere, so nothing here is
 * locked, and what a caller has to undo it can undo twice. */
#ifndef HOIST_LANE_H
#define HOIST_LANE_H

#include "contract/channel.h"
#include "shim/machine/machine.h"

enum { CLOSED_LANE = 0, FREE_LANE = 1 };

typedef struct {
    _Atomic uintptr_t owner; /* one of those, or an address that only the caller has */

    /* These hold while it is open. */
    Channel *channel;
    Board *board;
    char *slots;
    Layout layout;
    bool is_wide;
    atomic_bool worker_has_ended, is_closing;
    atomic_int copiers, faulted_in;
    bool has_started_copiers;

    /* Of the call in progress. */
    Task task;
    atomic_bool is_live;
    atomic_bool has_guests;  /* copy threads on borrowed CPUs, which end with it */
    atomic_uint taken, done; /* orders */
    atomic_int inside;       /* the copy threads that may be doing one */
    atomic_bool has_overwritten;
} Lane;

void open_lane(Lane *lane, Board *board, Layout layout, int number);

/* For its owner. It has the worker solve the task, and does the orders. The CPUs may be NULL. */
Result run_task(Lane *lane, const Task *task, const Cpus *borrowed);

/* After that, or after a jump out of it. No array is touched once it returns. */
void end_task(Lane *lane);

/* Wakes its owner. */
void note_workers_end(Lane *lane);

/* False while it has an owner or a copy thread. */
bool try_to_close(Lane *lane);

#endif
