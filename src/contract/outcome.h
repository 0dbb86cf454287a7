/* On what terms the module takes a call, and how that ends. */
#ifndef HOIST_OUTCOME_H
#define HOIST_OUTCOME_H

#include "types.h"

typedef struct {
    bool repeatable; /* neither the route nor the algorithm may depend on how much memory is free */
    bool verify;
    int devices;         /* the most that gain time; it takes more if it needs their memory */
    int64_t spare_bytes; /* the further transfers that streaming may take before the CPU would be faster */
} Terms;

/* Except after SOLVED and HALF_WRITTEN, the caller's arrays are as they were. */
typedef enum {
    SOLVED,
    MALFORMED,
    NOT_FINITE,
    NO_MEMORY,
    DEVICE_ERROR,
    REJECTED,
    EXITING,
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
    int64_t info;      /* LAPACK's INFO, when solved */
    int64_t found;     /* the number of eigenvalues */
    const char *error; /* static text, for DEVICE_ERROR and HALF_WRITTEN */
    Lack lack;
    bool verified; /* it passed the probe, which otherwise has REJECTED it or does not exist */
    bool streamed;
    int devices;
} Result;

#endif
