/* On what terms the module takes a call, and how that ends. */
#ifndef HOIST_OUTCOME_H
#define HOIST_OUTCOME_H

#include <string.h>

#include "batch.h"

typedef struct {
    bool repeatable;     /* neither the route nor the algorithm may depend on how much memory is free */
    bool waits_for_room; /* on a full card */
    bool may_poll;       /* no quota makes that cost the program's own time */
    int devices;         /* the most that gain time; it takes more if it needs their memory */
    int copy_threads;    /* the caller counts as one */
    int64_t spare_bytes; /* the further transfers that streaming may take before the CPU would be faster */
} Terms;

/* Except after SOLVED and HALF_WRITTEN, the caller's input is as it was. */
typedef enum {
    SOLVED,
    MALFORMED,
    NOT_FINITE,
    NOT_CONVERGED,
    NO_MEMORY,
    NO_GPU,
    DEVICE_ERROR,
    REJECTED,
    ABANDONED,
    INTERRUPTING, /* the thread is in another offload, so this one comes from a signal handler */
    HALF_WRITTEN
} Outcome;

/* Why there was NO_MEMORY. */
typedef enum {
    TOO_LARGE,     /* for an empty card, or for the host */
    CROWDED,       /* others have the memory */
    NO_CONTEXT,    /* the card has no room even for that */
    WAITED_IN_VAIN /* for either of the last two to end */
} Lack;

typedef struct {
    Outcome outcome;
    int64_t info;  /* LAPACK's INFO, when solved */
    int64_t found; /* the number of eigenvalues or singular values, or the rank */
    Lack lack;
    bool verified; /* it passed the probe, which otherwise has REJECTED it or does not exist */
    bool streamed;
    bool had_company; /* of other calls on the cards */
    int devices;
    BatchKernel kernel;
    char error[96]; /* for DEVICE_ERROR and HALF_WRITTEN */
} Result;

#ifndef __cplusplus
static inline Result failure(Outcome outcome, const char *error)
{
    Result result = {.outcome = outcome};

    if (error)
        memcpy(result.error, error, strnlen(error, sizeof result.error - 1));
    return result;
}
#endif

#endif
