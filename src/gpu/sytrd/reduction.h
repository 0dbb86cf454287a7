/* A = Q T Q^H on the device, in one stage or in two, with the products that Q is needed for. */
#ifndef HOIST_REDUCTION_H
#define HOIST_REDUCTION_H

#include "one_stage.h"
#include "reduction_q.h"
#include "two_stages.h"

typedef struct {
    Matrix a, d, e;
    Matrix z; /* has room for the columns that Q is to multiply */
    bool in_two_stages;
    OneStage one;
    TwoStages two;
    ReductionQ q;
    Matrix exponents;
} Reduction;

typedef enum { FOR_VALUES, FOR_VECTORS, FOR_REFLECTORS } Purpose;

bool two_stages_are_faster(const Call *call, Type type, int64_t n, Purpose purpose);

/* z has at most so many columns. Q may be formed only if it is sure to have them all. */
Reduction carve_reduction(Call *call, Type type, int64_t n, int64_t z_columns, bool may_form_q,
                          bool in_two_stages);

/* In two stages, after which z is Q. */
Reduction carve_reduction_with_q(Call *call, Type type, int64_t n);

/* Sets up all but a and z. */
void prepare_reduction(Call *call, const Reduction *r);

/* Once a has its lower triangle. False if two stages would lose digits that LAPACK keeps. */
bool accept_matrix(Call *call, const Reduction *r);

/* From an accepted a, whose elements must be far from overflow. */
void reduce(Call *call, const Reduction *r);

#endif
