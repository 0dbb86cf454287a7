/* A = Q B P^H on the device, in one stage or in two, with the products that Q and P are needed for. A is not
 * wide. */
#ifndef HOIST_BIDIAGONALIZATION_H
#define HOIST_BIDIAGONALIZATION_H

#include "gpu/sytrd/reduction_q.h"
#include "one_stage.h"
#include "two_stages.h"

typedef struct {
    Matrix a, d, e; /* e ends with a zero */
    bool in_two_stages;
    Gebrd one;
    BandReduction two;
    ReductionQ q[2]; /* Q on the LEFT and P on the RIGHT */
} Bidiagonalization;

bool band_is_faster(const Call *call, Type type, int64_t n, bool with_vectors);

/* Q and P will multiply at most so many columns, and is_sure says that it will be all of them. */
Bidiagonalization carve_bidiagonalization(Call *call, Type type, int64_t m, int64_t n,
                                          const int64_t columns[2], bool is_sure, bool in_two_stages);

/* From an a whose elements are far from overflow. Two stages mix each row and column with a whole band of
 * others, which would show in the small singular values of a graded one. The second step is the chase, if
 * there is one, which leaves room for other work. */
void begin_bidiagonalization(Call *call, const Bidiagonalization *r, bool graded);
void finish_bidiagonalization(Call *call, const Bidiagonalization *r);

#endif
