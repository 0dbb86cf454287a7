/* Which elements of a block-cyclic matrix a rank has, and where. Indices count from 0. */
#ifndef HOIST_BLOCK_CYCLIC_H
#define HOIST_BLOCK_CYCLIC_H

#include "blacs.h"
#include "contract/problem.h"

/* The rows or the columns of a submatrix. */
typedef struct {
    Dimension dimension; /* of the grid, along which its blocks go to the ranks in turn */
    int64_t start;
    int64_t first_block, block, source; /* the sizes, and the rank that has the first */
} Axis;

#define UNDIVIDED ((Axis){REPLICATED, .first_block = UNBOUNDED, .block = 1})

typedef struct {
    Axis rows, cols;
    char *local; /* this rank's array */
    int64_t ld;
} Distribution;

/* How many of the indices below this one a rank has. That is also the local index of its next one. */
int64_t count_below(const Grid *grid, Coordinates rank, Axis axis, int64_t index);

/* A column's consecutive elements. The offsets are in bytes. */
typedef struct {
    int64_t in_whole, in_local, bytes;
} Run;

/* Visits what a rank has of an operand's part, by columns. The local offsets hold only for this rank. */
void each_run(const Grid *grid, Coordinates rank, const Operand *whole, const Distribution *d,
              void (*visit)(Run run, void *data), void *data);

/* False for all but one of the ranks that have the same elements. */
bool has_first_copy(Coordinates rank, const Distribution *d);

#endif
