/* What the module keeps on a device between calls. A context serves one call at a time. */
#ifndef HOIST_CONTEXT_H
#define HOIST_CONTEXT_H

#include <stdatomic.h>

#include "arena.h"
#include "transfer.h"

typedef struct Context Context;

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
    const Problem *problem;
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

static inline bool is_abandoned(const Problem *problem)
{
    return problem && problem->is_abandoned && __atomic_load_n(problem->is_abandoned, __ATOMIC_RELAXED);
}

/* Of an error before a driver has started. */
static inline Outcome outcome_of(Error error)
{
    return error == CARD_IS_FULL ? NO_MEMORY : DEVICE_ERROR;
}

/* Creates whatever the contexts lack, and returns the call on the first one's foreground stream. It may have
 * failed. */
Call *begin_call(const Team *team, const Problem *problem);

void finish_streams(Call *call);

/* Waits for the streams and the transfers. */
Result end_call(Call *call, int64_t info);

#endif
