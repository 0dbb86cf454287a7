/* The first vote of a call: whether every rank could take part in an offload, and which is to be the root. */
#ifndef HOIST_ELECTION_H
#define HOIST_ELECTION_H

#include "call.h"
#include "shim/route/policy.h"

typedef struct {
    Reason objection; /* REASON_NONE if no rank has one */
    int64_t root;
    GridFacts grid;
    bool all_have_cards;
} Election;

Election elect(const GridCall *call, Reason own_objection);

#endif
