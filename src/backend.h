/* The interface between the shim and the GPU module, and the only header that both include. */
#ifndef HOIST_BACKEND_H
#define HOIST_BACKEND_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/* The element type of an array. */
typedef enum { REAL64, INT32, INT64 } Type;

typedef enum { GELS, GEQRF, SYTRD, SYTRF } Operation;

/* A valid, non-empty call, with LAPACK's argument names. An operation reads only the fields that it has. */
typedef struct {
    Operation operation;
    Type type;
    Type integer; /* of ipiv */
    bool upper;
    bool adjoint;
    int64_t m, n, nrhs, lda, ldb;
    void *a, *b, *d, *e, *tau, *ipiv;
} Problem;

/* Except after SOLVED and HALF_WRITTEN, the caller's arrays are as they were. */
typedef enum { SOLVED, NOT_FINITE, NO_MEMORY, DEVICE_ERROR, EXITING, HALF_WRITTEN } Outcome;

typedef struct {
    Outcome outcome;
    int64_t info;      /* LAPACK's INFO, when solved */
    const char *error; /* static text, for DEVICE_ERROR and HALF_WRITTEN */
} Result;

typedef struct {
    /* Starts the device, once. False if there is none that hoist can use. */
    bool (*start)(uint64_t memory_limit);
    /* Thread-safe. The caller masks floating-point traps, rounds to nearest and disables cancellation. */
    Result (*solve)(const Problem *problem);
} Backend;

/* The module's one exported symbol. Its number changes with any change to this file. */
#define BACKEND_TABLE hoist_backend_1
#define BACKEND_TABLE_NAME "hoist_backend_1"

#ifndef __cplusplus
static inline int64_t min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}
#endif

#endif
