/* Triangles, bands and pentagons. */
#ifndef HOIST_PART_H
#define HOIST_PART_H

#include "types.h"

/* The elements (i, j) of a matrix with lowest <= i - j <= highest. With a period, j counts
 * from the start of each block of that many columns. */
typedef struct {
    int64_t lowest, highest, period;
    bool real_diagonal; /* its imaginary parts arrive as zeros */
} Part;

#define UNBOUNDED (INT64_MAX / 4)

static inline Part band(int64_t lowest, int64_t highest)
{
    return (Part){lowest, highest, 0, false};
}

static inline Part upper_blocks(int64_t width)
{
    return (Part){-UNBOUNDED, 0, width, false};
}

#define WHOLE band(-UNBOUNDED, UNBOUNDED)
#define LOWER band(0, UNBOUNDED)
#define UPPER band(-UNBOUNDED, 0)
#define STRICTLY_LOWER band(1, UNBOUNDED)
#define REAL_DIAGONAL ((Part){0, 0, 0, true})

/* Of column j, in a matrix of m rows. */
static inline Range part_rows(Part part, int64_t j, int64_t m)
{
    const int64_t diagonal = part.period ? j % part.period : j;
    return (Range){min(max(diagonal + part.lowest, 0), m), min(diagonal + part.highest + 1, m)};
}

#endif
