/* A problem's operands on one rank of a grid, the root. They lie in a segment, where the ranks of its node
 * copy their own blocks, all at once. Remote ranks send theirs. All ranks call these in this order, unless
 * one says otherwise. */
#ifndef HOIST_GATHER_H
#define HOIST_GATHER_H

#include "block_cyclic.h"
#include "segment.h"

typedef struct {
    const Grid *grid;
    int64_t root;
    Problem *problem;
    const Distribution *distributions; /* of its operands */

    int64_t offsets[MOST_OPERANDS], bytes; /* in the segment */
    Segment *segment;                      /* NULL on a remote rank */
    char *message;
    bool has_remote_ranks;
    Grid private_grid; /* if it has */
} Gathering;

/* Sets the offsets, the bytes and the operands' leading dimensions. An operand that overwrites the one before
 * it shares that one's place. */
void lay_out(Gathering *g, const bool overwrites[MOST_OPERANDS]);

/* On the root, between this and gather(), it has created the segment. Then the problem has the addresses of
 * the operands that were read. If any rank is not ready, or lacks memory, all return false. */
bool gather(Gathering *g, SegmentKey key, bool may_attach, bool is_ready);

/* The root encloses the GPU's work in the first two. The others call the third, in which those of its node
 * leave it their CPUs. */
void begin_solving(const Gathering *g), end_solving(const Gathering *g), await_solution(const Gathering *g);

/* Of the operands that are written, in their present sizes. */
void scatter(const Gathering *g);

/* After any of those, or none. */
void end_gathering(Gathering *g);

#endif
