/* A = Q B P^H on the device, in one stage or in two, with the products that Q and P are needed for. A is not
 * wide. */
#ifndef HOIST_BIDIAGONALIZATION_H
#define HOIST_BIDIAGONALIZATION_H

#include "gpu/sytrd/first_stage_q.h"
#include "one_stage.h"
#include "two_stages.h"

typedef struct {
    Matrix a, d, e; /* e ends with a zero */
    bool in_two_stages;
    Gebrd one;
    BandReduction two;
    FirstStageQ q[2]; /* of Q on the LEFT and P on the RIGHT */
    Matrix diamonds[2];
} Bidiagonalization;

bool band_is_faster(const Call *call, Type type, int64_t n, bool with_vectors);

/* Q and P will multiply so many columns. */
Bidiagonalization carve_bidiagonalization(Call *call, Type type, int64_t m, int64_t n,
                                          const int64_t columns[2], bool in_two_stages);

/* From an a whose elements are far from overflow. Two stages mix each row and column with a whole band of
 * others, which would show in the small singular values of a graded one. */
void bidiagonalize(Call *call, const Bidiagonalization *r, bool graded);

/* Together these set z := Q z or P z. The first takes all the columns that have elements in B's rows, and the
 * second any of them. z is padded, and has BULGE_PADDING rows below B's. The sides may be on
 * different streams. */
void begin_side(Call *call, const Bidiagonalization *r, Side side, Matrix z);
void finish_side(Call *call, const Bidiagonalization *r, Side side, Matrix z);

#endif
