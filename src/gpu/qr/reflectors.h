/* Products with a block of reflectors, H = I - V T V^H. V is stored with its ones and zeros. */
#ifndef HOIST_REFLECTORS_H
#define HOIST_REFLECTORS_H

#include "gpu/runtime/call.h"

/* For one stream. */
typedef struct {
    Matrix parts, sum, weights;
    int64_t tiles; /* that a product is split into */
} ReflectorWork;

/* V and C need rows of zeros below them. This matrix has room for those; its contents are undefined. */
Matrix carve_padded(Call *call, Type type, int64_t m, int64_t n);
void clear_padding(Call *call, Matrix a);

/* For up to width reflectors and an m by n matrix C. */
ReflectorWork carve_reflector_work(Call *call, Type type, int64_t width, int64_t m, int64_t n);

/* For inner_products alone, with up to that many elements in the result and m rows in its factors. */
ReflectorWork carve_split_work(Call *call, Type type, int64_t elements, int64_t m, int64_t tiles);

/* products := V^H C */
void inner_products(Call *call, Matrix v, Matrix c, Matrix products, const ReflectorWork *work);

/* op(T) V^H C, which stays in work until its next use. */
Matrix reflector_weights(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work);

/* C := op(H) C */
void apply_reflectors(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work);

/* The same for a block that has so many of Q's reflectors before it. All the products of a block round at the
 * size that C had before it. A mean, or another dominant part of the data, is gone after the first few
 * reflectors of Q^H, so those go ahead. */
void apply_part_of_q(Call *call, Op op, int64_t earlier, Matrix v, Matrix t, Matrix c,
                     const ReflectorWork *work);

#endif
