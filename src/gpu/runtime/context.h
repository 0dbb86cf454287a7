/* What the module keeps on a device between calls. A context serves one call at a time. */
#ifndef HOIST_CONTEXT_H
#define HOIST_CONTEXT_H

#include <stdatomic.h>

#include "call.h"

typedef struct Context Context;
typedef struct Copiers Copiers;

typedef struct Arena {
    int device;
    char *memory;
    uint64_t capacity, used, limit;
    void *pinned;
    uint64_t pinned_bytes;
} Arena;

struct Call {
    Context *context;
    Stream *stream;
};

/* The contexts of one call, each on another device. */
typedef struct {
    int size;
    Context *members[MOST_DEVICES];
} Team;

typedef struct {
    int expired;
    int64_t fetched[4];
} Mailbox;

struct Context {
    int device;
    Card card;
    uint64_t generation; /* of the platform, when the rest was created */

    Blas *blas;
    Call calls[STREAMS];
    Event *order;
    Mailbox *mailbox;
    Arena arena;
    Copiers *copiers;

    /* Of the call in progress. */
    Team team;
    int multiprocessors; /* reserved */
    bool has_company;    /* other calls were running when it began */

    /* The same, but only in its first context. */
    Terms terms;
    const int *is_abandoned; /* may be NULL */
    int64_t found;
    _Atomic Outcome outcome;
    Error error;
    atomic_bool written; /* to the caller's arrays */
    bool never_fits;
};

/* It has the call's status and its copy threads. */
static inline Context *first_context(const Call *call)
{
    return call->context->team.members[0];
}

static inline bool is_raised(const int *flag)
{
    return flag && __atomic_load_n(flag, __ATOMIC_RELAXED);
}

#endif
