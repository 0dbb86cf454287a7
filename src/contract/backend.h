/* The interface between the shim and the GPU module. */
#ifndef HOIST_BACKEND_H
#define HOIST_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/* The element type of an array. The number is its size in bits. */
typedef enum { REAL32, REAL64, COMPLEX64, COMPLEX128, INT32, INT64 } Type;

typedef enum {
#define ROUTINE(name, ...) OPERATION_##name,
#include "routines/routines.def"
#undef ROUTINE
} Operation;

typedef struct {
    void *data;
    int64_t ld;
} Array;

typedef enum { EVERY_EIGENVALUE, BY_VALUE, BY_INDEX } Selection;

/* A valid, non-empty call, with LAPACK's argument names. An operation reads only the fields that it has. */
typedef struct {
    Operation operation;
    Type type;
    Type integer;   /* of ipiv */
    bool hermitian; /* false for the complex symmetric routines only */
    bool upper, right, adjoint;
    int64_t m, n, nrhs, l, nb;
    int64_t k;                /* the number of reflectors, also where it follows from the other sizes */
    Array a, b, v, t;         /* b is also C and W */
    void *d, *e, *tau, *ipiv; /* d is also the eigenvalues */
    bool repeatable;          /* neither the route nor the algorithm may depend on how much memory is free */
    bool verify;
    int devices;         /* the most that gain time; it takes more if it needs their memory */
    int64_t spare_bytes; /* the further transfers that streaming may take before the CPU would be faster */
    const int *is_abandoned; /* may be NULL; another thread sets it if the caller wants no result any more */

    /* Of eigenproblems. */
    bool vectors, updates_z;
    bool has_tolerance; /* ABSTOL is positive, so it may ask for more than the norm's digits */
    Selection selection;
    int64_t itype; /* 0 for a standard problem */
    int64_t il, iu;
    const void *vl, *vu;
    Array z;
    int64_t *found; /* gets M */
} Problem;

/* One matrix or vector for each item of a batch. An array that the operation does not have is all zeros. */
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
    Problem problem; /* without its arrays */
    int64_t count;
    BatchArray arrays[BATCH_ARRAYS];
    BatchKernel pinned, *chosen;
    bool on_device;
    void *stream, *workspace;
    size_t workspace_bytes, *workspace_query;
} Batch;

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

typedef struct {
    Outcome outcome;
    int64_t info;      /* LAPACK's INFO, when solved */
    const char *error; /* static text, for DEVICE_ERROR and HALF_WRITTEN, and for a NO_MEMORY that was waited
                          for, or that left no room even for a context */
    bool verified;     /* it passed the probe, which otherwise has REJECTED it or does not exist */
    bool is_crowded;   /* with NO_MEMORY: others have the memory that it lacks */
    bool streamed;
    int devices;
} Result;

enum { CARD_NAME_BYTES = 256, MOST_DEVICES = 8 };

/* The card of each logical device. All are of one model, and several devices may have the same. */
typedef struct {
    int count, cards[MOST_DEVICES];
} Devices;

/* What the cost model goes by. The rates are the most that the hardware has, in Gflop/s and GB/s. */
typedef struct {
    char name[CARD_NAME_BYTES];
    int64_t multiprocessors, single_rate, double_rate;
    int64_t link_rate; /* 0 if it is unknown */
    int64_t memory_bytes;
} CardFacts;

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
    /* Thread-safe. The caller masks floating-point traps, rounds to nearest and disables cancellation. */
    Result (*solve)(const Problem *problem);
    /* The same. For a batch on the device, NO_MEMORY means that its workspace will not do. */
    Result (*solve_batch)(const Batch *batch);
} Backend;

#define MODULE_FILE "libhoist-gpu.so"

/* The module's one exported symbol. Its number changes with any change to this file or to routines.def. */
#define BACKEND_TABLE hoist_backend_9
#define BACKEND_TABLE_NAME "hoist_backend_9"

static inline bool is_complex(Type type)
{
    return type == COMPLEX64 || type == COMPLEX128;
}

static inline Type real_type(Type type)
{
    return type == COMPLEX64 ? REAL32 : type == COMPLEX128 ? REAL64 : type;
}

static inline int64_t element_size(Type type)
{
    return type == COMPLEX128 ? 16 : type == REAL32 || type == INT32 ? 4 : 8;
}

/* The drivers of the standard and the generalized Hermitian eigenproblem. */
static inline bool is_eigensolver(Operation o)
{
    return o == OPERATION_syev || o == OPERATION_syevd || o == OPERATION_syevr || o == OPERATION_syevx ||
           o == OPERATION_sygv || o == OPERATION_sygvd || o == OPERATION_sygvx;
}

/* Those that make a QR factorization of all of A or of its adjoint. */
static inline bool is_qr(Operation o)
{
    return o == OPERATION_geqrf || o == OPERATION_gelqf || o == OPERATION_gels;
}

/* Of a batch in host memory. */
static inline char *item_data(const BatchArray *array, int64_t item)
{
    if (array->pointers)
        return ((char *const *)array->data)[item];
    return (char *)array->data + item * array->stride * element_size(array->type);
}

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
