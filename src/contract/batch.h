/* A batch of small problems of one shape. Its kernels know no other routines than these. */
#ifndef HOIST_CONTRACT_BATCH_H
#define HOIST_CONTRACT_BATCH_H

#include "types.h"

typedef enum {
    BATCH_GEQRF,
    BATCH_GELS,
    BATCH_ORGQR,
    BATCH_ORMQR,
    BATCH_SYTRD,
    BATCH_SYTRF,
    BATCH_SYTRS,
    BATCH_ROUTINES
} BatchRoutine;

/* What the items have in common. */
typedef struct {
    BatchRoutine routine;
    Type type;
    Type integer;   /* of info */
    bool hermitian; /* false for the complex symmetric routines only */
    bool upper, right, adjoint;
    int64_t m, n, k, nrhs, nb;
} BatchProblem;

/* One matrix or vector for each item of a batch. An array that the routine does not have is all zeros. */
typedef struct {
    void *data; /* may be NULL for a result that is not wanted */
    int64_t stride, ld;
    bool pointers, row_major;
    Type type;
    int64_t rows, cols;
    bool read, written;
    bool triangle; /* only the problem's triangle is used */
} BatchArray;

typedef enum {
    BATCH_A,
    BATCH_B,
    BATCH_TAU,
    BATCH_D,
    BATCH_E,
    BATCH_IPIV,
    BATCH_INFO,
    BATCH_ARRAYS
} BatchSlot;

/* The kinds of kernel for a batch, in the order in which they are tried. */
typedef enum {
    KERNEL_AUTO,
    KERNEL_REGISTERS,
    KERNEL_BLOCKED,
    KERNEL_SHARED,
    KERNEL_GLOBAL,
    KERNELS
} BatchKernel;

/* A valid batch of at least one item. The last fields are those of hoist_batch. */
typedef struct {
    BatchProblem problem;
    int64_t count;
    BatchArray arrays[BATCH_ARRAYS];
    BatchKernel pinned;
    bool on_device;
    void *stream, *workspace;
    size_t workspace_bytes, *workspace_query;
} Batch;

/* Of a batch in host memory, and only for the program. */
static inline char *item_data(const BatchArray *array, int64_t item)
{
    if (array->pointers)
        return ((char *const *)array->data)[item];
    return (char *)array->data + item * array->stride * element_size(array->type);
}

#endif
