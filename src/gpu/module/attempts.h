/* Runs a job one way, and again if other calls or other processes may have been in its way. */
#ifndef HOIST_ATTEMPTS_H
#define HOIST_ATTEMPTS_H

#include "gpu/runtime/driver.h"

typedef struct {
    Port *port;
    const Task *task;
    const Driver *driver; /* NULL for a batch */
    int devices;
} Job;

/* If it fails in a way that other calls may have caused, it runs alone. */
Result run_beside_others(const Job *job);

/* With the memory that other calls have kept. It may wait for a card that is full. */
Result run_alone(const Job *job);

#endif
