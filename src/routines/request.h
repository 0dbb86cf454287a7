/* An intercepted call, from its Fortran arguments to the description that the policy and the module use. */
#ifndef HOIST_REQUEST_H
#define HOIST_REQUEST_H

#include "contract/backend.h"

enum { MOST_ARGUMENTS = 24, MOST_FIELDS = 7 };

/* Why a call took its route. reason_name() spells them for the log. */
typedef enum {
    REASON_NONE, /* nothing has decided the route yet */
    REASON_FASTER,
    REASON_FORCED,
    REASON_ON_DEVICE,
    REASON_NO_LAPACK,
    REASON_SMALL,
    REASON_THREADS,
    REASON_RANKS,
    REASON_STARTUP,
    REASON_QUERY,
    REASON_INVALID,
    REASON_EMPTY,
    REASON_UNKNOWN_WIDTH,
    REASON_NO_GPU,
    REASON_NOT_FINITE,
    REASON_MEMORY,
    REASON_DEVICE_ERROR,
    REASON_REJECTED,
    REASON_LOADING,
    REASON_FORKED,
    REASON_EXITING,
    REASON_COUNT
} Reason;

/* The size of the caller's INTEGER. */
typedef enum { WIDTH_UNKNOWN, LP64, ILP64 } Width;

typedef struct {
    void *const *at;
    Width width;
} Arguments;

/* An argument that the log shows. */
typedef struct {
    const char *name;
    int index;
    enum { NUMBER, LETTER } kind;
} Field;

/* Routines whose times are corrected by the same measurements. A batch is in none, which FAMILIES stands for.
 */
typedef enum {
    FAMILY_GEQRF,
    FAMILY_ORMQR,
    FAMILY_SYTRD,
    FAMILY_SYTRF,
    FAMILY_TPQRT,
    FAMILY_SYEVD,
    FAMILIES
} Family;

/* As a handler counts it, with times in nanoseconds. */
typedef struct {
    Family family;
    Type type;
    int64_t cpu, serial;     /* the second is on one core of any LAPACK, and comes on top */
    int64_t products, waits; /* of the GPU */
    int64_t flops, bytes;    /* real ones, and those that are transferred */
} Cost;

typedef struct Request Request;

/* What all calls of a routine have in common. */
typedef struct {
    Field fields[MOST_FIELDS]; /* the unused ones have no name */
    int lwork, info; /* their indices, or 0 if there is no such argument; WORK comes just before LWORK */
    Cost (*cost)(const Problem *problem);
    void (*finish)(Arguments arguments, const Request *request); /* sets further integers after an offload */
    int lrwork, liwork;
} Signature;

struct Request {
    Problem problem; /* the handler gets it with the types and the operation set, and zeros in the rest */
    const Signature *signature;
    int64_t found;
    int found_at; /* the index of an eigensolver's M, or 0 */
};

/* A handler fills in the request. It returns REASON_NONE for a call that the GPU could take, and otherwise
 * why it cannot. */
typedef Reason Handler(Arguments arguments, Request *request);

#define ROUTINE(name, ...) Handler describe_##name;
#include "routines.def"
#undef ROUTINE

/* Element i of an array of integers. */
static inline int64_t integer_at(Arguments arguments, int index, int64_t i)
{
    const void *at = arguments.at[index];
    return arguments.width == ILP64 ? ((const int64_t *)at)[i] : ((const int32_t *)at)[i];
}

static inline int64_t integer(Arguments arguments, int index)
{
    return integer_at(arguments, index, 0);
}

static inline void set_integer(Arguments arguments, int index, int64_t i, int64_t value)
{
    if (arguments.width == ILP64)
        ((int64_t *)arguments.at[index])[i] = value;
    else
        ((int32_t *)arguments.at[index])[i] = (int32_t)value;
}

/* An option letter, in upper case whatever the locale. */
static inline int letter(Arguments arguments, int index)
{
    const int c = *(const unsigned char *)arguments.at[index];
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* Each of these reads an argument into the problem, and returns whether it is valid. */

static inline bool read_size(Arguments arguments, int index, int64_t *size)
{
    *size = integer(arguments, index);
    return *size >= 0;
}

/* Its leading dimension is the next argument. */
static inline bool read_array(Arguments arguments, int index, int64_t rows, Array *array)
{
    *array = (Array){arguments.at[index], integer(arguments, index + 1)};
    return array->ld >= max(1, rows);
}

static inline bool read_uplo(Arguments arguments, int index, Problem *p)
{
    p->upper = letter(arguments, index) == 'U';
    return p->upper || letter(arguments, index) == 'L';
}

static inline bool read_side(Arguments arguments, int index, Problem *p)
{
    p->right = letter(arguments, index) == 'R';
    return p->right || letter(arguments, index) == 'L';
}

static inline bool read_trans(Arguments arguments, int index, Problem *p)
{
    p->adjoint = letter(arguments, index) == (is_complex(p->type) ? 'C' : 'T');
    return p->adjoint || letter(arguments, index) == 'N';
}

/* What a handler has found out. */
typedef struct {
    bool valid; /* but for the lengths of workspaces */
    bool empty;
    int64_t least_work, least_rwork, least_iwork; /* the documented minima, if they are above 1 */
} Findings;

static inline int64_t work_length(Arguments arguments, int index)
{
    return index ? integer(arguments, index) : INT64_MAX;
}

static inline Reason verdict(Arguments arguments, Request *request, const Signature *signature,
                             Findings found)
{
    const int64_t lwork = work_length(arguments, signature->lwork),
                  lrwork = work_length(arguments, signature->lrwork),
                  liwork = work_length(arguments, signature->liwork);

    request->signature = signature;
    if (!found.valid)
        return REASON_INVALID;
    if (lwork == -1 || lrwork == -1 || liwork == -1)
        return REASON_QUERY;
    if (lwork < max(1, found.least_work) || lrwork < max(1, found.least_rwork) ||
        liwork < max(1, found.least_iwork))
        return REASON_INVALID;
    return found.empty ? REASON_EMPTY : REASON_NONE;
}

#endif
