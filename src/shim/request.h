/* An intercepted call, from its Fortran arguments to the description that the policy and the module use. */
#ifndef HOIST_REQUEST_H
#define HOIST_REQUEST_H

#include "backend.h"

enum { MOST_ARGUMENTS = 11, MOST_FIELDS = 4 };

/* Why a call took its route. reason_name() spells them for the log. */
typedef enum {
    REASON_NONE, /* nothing has decided the route yet */
    REASON_FASTER,
    REASON_FORCED,
    REASON_SMALL,
    REASON_STARTUP,
    REASON_QUERY,
    REASON_INVALID,
    REASON_EMPTY,
    REASON_UNKNOWN_WIDTH,
    REASON_NO_GPU,
    REASON_NOT_FINITE,
    REASON_MEMORY,
    REASON_DEVICE_ERROR,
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

/* One name=value of the log line. */
typedef struct {
    const char *name;
    int64_t value;
    bool letter;
} Field;

/* Predicted times in nanoseconds. The GPU's includes the transfers. */
typedef struct {
    int64_t cpu, gpu;
} Cost;

typedef struct {
    Problem problem;
    Field fields[MOST_FIELDS];
    int64_t least_work; /* the documented minimum of LWORK */
    Cost (*cost)(const Problem *problem);
} Request;

/* A handler fills in the request. It returns REASON_NONE for a call that the GPU could take, and otherwise
 * why it cannot. Every routine's arguments end with WORK, LWORK and INFO. */
typedef Reason Handler(Arguments arguments, Request *request);

Handler describe_gels, describe_geqrf, describe_sytrd, describe_sytrf;

static inline int64_t integer(Arguments arguments, int index)
{
    const void *at = arguments.at[index];
    return arguments.width == ILP64 ? *(const int64_t *)at : *(const int32_t *)at;
}

/* An option letter, in upper case whatever the locale. */
static inline int letter(Arguments arguments, int index)
{
    const int c = *(const unsigned char *)arguments.at[index];
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* A handler's verdict, given whether the arguments other than LWORK are valid. */
static inline Reason verdict(const Request *request, bool valid, int64_t lwork, bool empty)
{
    if (!valid)
        return REASON_INVALID;
    if (lwork == -1)
        return REASON_QUERY;
    if (lwork < request->least_work)
        return REASON_INVALID;
    return empty ? REASON_EMPTY : REASON_NONE;
}

#endif
