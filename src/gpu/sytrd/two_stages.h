/* The reduction of a Hermitian matrix to a band, A = Q1 B Q1^H, and of that to tridiagonal form, B = Q2 T
 * Q2^H. */
#ifndef HOIST_TWO_STAGES_H
#define HOIST_TWO_STAGES_H

#include "gpu/qr/qr.h"
#include "kernels.h"

typedef struct {
    Band band; /* its a is A; the order is above the band's width */
    Matrix d, e;
    Matrix padded;  /* A, filled up to whole panels, and then the pending [W V] of each panel */
    Qr qr;          /* Q1, in the rows below the band */
    Matrix pending; /* [V W] of each panel whose update is still due */
    Matrix u, x, inner;
    ReflectorWork product;
    Matrix messages, parked; /* of the chase */
} TwoStages;

TwoStages carve_two_stages(Call *call, Type type, int64_t n);

/* Sets up all but A. */
void prepare_two_stages(Call *call, const TwoStages *w);

/* From A's lower triangle, whose elements must be far from overflow. */
void reduce_to_band(Call *call, const TwoStages *w);

#endif
