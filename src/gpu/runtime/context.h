/* What the module keeps on a device between calls. A context serves one call at a time. */
#ifndef HOIST_CONTEXT_H
#define HOIST_CONTEXT_H

#include "port.h"

typedef struct Context Context;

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
    bool is_alone;
    bool has_company;        /* other calls were running when it began */
    bool had_company_lately; /* that held for a call in the last second */
} Team;

typedef struct {
    int expired;
    int64_t fetched[4];
} Mailbox;

struct Context {
    int device;
    Card card;
    Context *next; /* on the device */
    bool is_taken;

    Blas *blas;
    Call calls[STREAMS];
    Event *order;
    Mailbox *mailbox;
    Arena arena;
    Stream *copy_streams[2]; /* up and down */
    Event *due_events[RING], *copy_events[WIDE_SLOTS];

    /* Of the call in progress. */
    Team team;
    int multiprocessors, set_aside; /* reserved, and given up for the time that it has stepped aside */

    /* The same, but only in its first context. */
    Terms terms;
    Port *port;
    int64_t found;
    _Atomic Outcome outcome;
    Error error;
    atomic_bool written; /* to the caller's arrays */
    bool never_fits;
};

/* It has the call's status and its port. */
static inline Context *first_context(const Call *call)
{
    return call->context->team.members[0];
}

/* They wait for the streams of one device, and of all that the call has. */
void finish_streams(Call *call);
void finish_devices(Call *call);

#endif
