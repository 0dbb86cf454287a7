/* Input whose elements differ widely in size, where a small backward error says little. */
#ifndef HOIST_TEST_UNEVEN_H
#define HOIST_TEST_UNEVEN_H

#include "support/call.h"

typedef enum {
    FALLING, /* each row and column is a little smaller than the one before */
    RISING,
    GENTLY_RISING, /* as much as the reduction in two stages accepts */
    SCATTERED,
    FIRST_HELD, /* by a penalty on the diagonal */
    LAST_HELD,
    MIDDLE_HELD,
    PADDED_BEFORE, /* with huge diagonal elements that are coupled to nothing */
    PADDED_AFTER,
    BLOCKS,   /* on the diagonal, of three very different sizes */
    OVERLAPS, /* of Gaussians in B, which is nearly singular, and their energies in A */
    REVERSED_OVERLAPS,
    VALLEY, /* falling to the middle, and then rising */
    UNEVEN_KINDS
} Unevenness;

const char *unevenness_name(Unevenness kind);

/* From the call's random input. A Hermitian matrix keeps so many diagonals below its own. */
void make_hermitian_uneven(Call *call, Unevenness kind, int bandwidth);

/* A and B of the hydrogen atom, in a basis of Gaussians whose exponents form a geometric series. */
void set_gaussians(Call *call, double least_exponent, double ratio, bool rising);

/* For the first four kinds and BLOCKS. It scales the rows, or else the columns. */
void make_uneven(Dense a, Region region, Unevenness kind, bool rows);

#endif
