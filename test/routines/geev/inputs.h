/* Input for the nonsymmetric eigenproblem. */
#ifndef HOIST_TEST_GEEV_INPUTS_H
#define HOIST_TEST_GEEV_INPUTS_H

#include "support/call.h"

typedef enum {
    GRCAR,
    COMPANION,
    CYCLIC,
    JORDAN, /* one block, with its ones below the diagonal */
    ZERO,
    RANDOM, /* from here on, they are not Hessenberg matrices */
    MARKOV,
    DENSE_JORDAN, /* after a unitary similarity */
    REDUCIBLE,    /* a permutation isolates a quarter of the eigenvalues at each end */
    BADLY_SCALED, /* D A D^-1, with powers of two in D */
    NEAR_OVERFLOW,
    NEAR_UNDERFLOW,
    INPUT_KINDS
} InputKind;

const char *name_of_input(InputKind kind);

/* Whether A may be any square matrix. */
bool takes_any_input(Routine routine);

/* From the random numbers that the square matrix holds. */
void make_input(Dense a, InputKind kind);

/* Makes A triangular in the other rows and columns. */
void clear_outside_ilo_and_ihi(Call *call);

/* A dense reflector in rows and columns first to end - 1, and the identity in the others. */
void make_unitary(Dense z, int first, int end, uint64_t seed);

/* For routines that do not scale their matrix. A driver gives them a norm within the root of the range. */
void scale_by_root(Call *call, double factor);

#endif
