/* The GPU module's table of functions. */
#ifndef HOIST_CONTRACT_MODULE_H
#define HOIST_CONTRACT_MODULE_H

#include "batch.h"
#include "cards.h"
#include "outcome.h"
#include "problem.h"

typedef struct {
    /* These two create nothing on a card. They return NULL, or static text: why there is none, and why hoist
     * leaves this one alone. */
    const char *(*count_cards)(int *count);
    const char *(*describe_card)(int number, CardFacts *facts);
    /* Nor does this. It tells whether kernels can exchange values through each other's device memory. */
    bool (*are_linked)(const Devices *devices);
    /* Once, on cards that hoist may use. The limit is for each device. Its threads take the caller's
     * affinity, and can keep so many CPUs busy. */
    bool (*start)(const Devices *devices, uint64_t memory_limit, int64_t cpus);
    /* Thread-safe. The caller masks floating-point traps, rounds to nearest and disables cancellation.
     * Another thread sets *is_abandoned if the caller wants no result any more. */
    Result (*solve)(const Problem *problem, Terms terms, const int *is_abandoned);
    /* The same. For a batch on the device, NO_MEMORY means that its workspace will not do. */
    Result (*solve_batch)(const Batch *batch, Terms terms, const int *is_abandoned);
} Backend;

#define MODULE_FILE "libhoist-gpu.so"

/* The module's one exported symbol. Its number changes with any change to this folder, or to the order of the
 * routines. */
#define BACKEND_TABLE hoist_backend_10
#define BACKEND_TABLE_NAME "hoist_backend_10"

#endif
