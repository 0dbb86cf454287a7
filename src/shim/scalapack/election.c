#include "election.h"

#include "shim/machine/machine.h"
#include "shim/machine/memory.h"

/* After a vote, these are the largest and the smallest of the ranks' values. */
typedef struct {
    int64_t largest, below_limit;
} Span;

static Span span_of(uint64_t hash)
{
    const int64_t value = (int64_t)(hash & LARGEST_VOTE);
    return (Span){value, LARGEST_VOTE - value};
}

static bool are_all_equal(Span span)
{
    return span.largest == LARGEST_VOTE - span.below_limit;
}

/* A rank's card follows from its number on the node. Grids of consecutive ranks prefer the cards in turn. */
static int64_t fitness(const Grid *grid)
{
    const Rank *const rank = &config()->rank;
    const int64_t cards = max(rank->node_cards ? rank->node_cards : machine_cards(), 1);

    return !machine_has_card()                                                        ? 0
           : rank->on_node % cards == max(rank->in_job, 0) / rank_count(grid) % cards ? 2
                                                                                      : 1;
}

Election elect(const GridCall *call, Reason own_objection)
{
    const Grid *const grid = &call->grid;
    const int64_t ranks = rank_count(grid);
    struct {
        int64_t objection, candidate, lacks_card;
        Span arguments, node;
    } ballot = {own_objection, fitness(grid) * ranks + ranks - 1 - own_rank(grid), !machine_has_card(),
                span_of(own_objection == REASON_NONE ? fingerprint(call) : 0), span_of(node_identity())};

    vote(grid, &ballot, sizeof ballot);
    return (Election){ballot.objection != REASON_NONE    ? (Reason)ballot.objection
                      : !are_all_equal(ballot.arguments) ? REASON_INVALID
                                                         : REASON_NONE,
                      ranks - 1 - ballot.candidate % ranks,
                      {ranks, !are_all_equal(ballot.node)},
                      !ballot.lacks_card};
}
