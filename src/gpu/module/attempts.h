/* Runs a job one way, and again if other calls or other processes may have been in its way. */
#ifndef HOIST_ATTEMPTS_H
#define HOIST_ATTEMPTS_H

#include "gpu/runtime/driver.h"

typedef struct {
    const Problem *problem; /* with a driver, */
    const Driver *driver;
    const Batch *batch; /* or else this */
    int devices;
    double bytes; /* of its main arrays */
    Terms terms;
    const int *is_abandoned;
} Job;

/* If it fails in a way that other calls may have caused, it runs alone. */
Result run_beside_others(const Job *job);

/* With the memory that other calls have kept. A repeatable job waits for a card that is full. */
Result run_alone(const Job *job);

#endif
