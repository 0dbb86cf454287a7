/* Products with a block of reflectors, H = I - V T V^H. V is stored with its ones and zeros. */
#ifndef HOIST_REFLECTORS_H
#define HOIST_REFLECTORS_H

#include "call.h"

/* For one stream. */
typedef struct {
    Matrix parts, sum, weights;
} ReflectorWork;

/* The rows of zeros that V and C must have below them, if they have up to m rows. */
int64_t reflector_padding(int64_t m);

/* For up to width reflectors and an m by n matrix C. */
ReflectorWork carve_reflector_work(Call *call, Type type, int64_t width, int64_t m, int64_t n);

/* op(T) V^H C, which stays in work until its next use. */
Matrix reflector_weights(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work);

/* C := op(H) C */
void apply_reflectors(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work);

#endif
