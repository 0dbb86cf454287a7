/* The reduction of a matrix that is not wide to an upper band, A = Q1 (the band) P1^H, and of that to
 * bidiagonal form. */
#ifndef HOIST_GEBRD_TWO_STAGES_H
#define HOIST_GEBRD_TWO_STAGES_H

#include "gpu/blas/kernels.h"
#include "gpu/qr/qr.h"
#include "gpu/sytrd/kernels.h"

/* A, or its adjoint. */
typedef struct {
    Matrix padded;  /* filled up to whole panels, and then the pending columns */
    Matrix pending; /* A is less by the product of its own with the adjoint of the other's */
    Qr qr;          /* Q1, or P1 in the rows below the band */
    Band band;
} BandSide;

typedef struct {
    Matrix a, d, e; /* the number of columns is above the band's width */
    BandSide sides[2];
    Matrix u, x;
    ReflectorWork product;
    Matrix messages, parked; /* of the chase */
} BandReduction;

BandReduction carve_band_reduction(Call *call, Type type, int64_t m, int64_t n);

/* From an A whose elements are far from overflow. It clears e. */
void reduce_to_upper_band(Call *call, const BandReduction *w);

#endif
