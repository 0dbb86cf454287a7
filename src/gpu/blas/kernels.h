/* The launchers of the kernels for triangular matrices. */
#ifndef HOIST_BLAS_KERNELS_H
#define HOIST_BLAS_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* triangle_leaf.cu */

typedef enum { LEFT, RIGHT } Side;
typedef enum { NON_UNIT_LOWER, UNIT_LOWER, NON_UNIT_UPPER, UNIT_UPPER } Triangle;

static inline Triangle triangle_of(bool is_upper, bool is_unit)
{
    return is_upper ? (is_unit ? UNIT_UPPER : NON_UNIT_UPPER) : (is_unit ? UNIT_LOWER : NON_UNIT_LOWER);
}

static inline bool is_lower_triangle(Triangle triangle)
{
    return triangle == NON_UNIT_LOWER || triangle == UNIT_LOWER;
}

/* b is multiplied from one side by op(a) or its inverse. */
typedef struct {
    Side side;
    Triangle triangle;
    Op op;
    bool inverse;
    Matrix a, b;
    bool by_reciprocals; /* of the diagonal, and not by division */
} TriangularProduct;

/* Whether b's earlier rows go into its later ones, or from the right its columns. */
static inline bool works_forward(const TriangularProduct *p)
{
    return (is_lower_triangle(p->triangle) == (p->op == PLAIN)) == (p->side == LEFT);
}

int64_t triangle_leaf_order(void);
void triangle_leaf(Call *call, const TriangularProduct *product);

/* shallow_update.cu */

/* c := c - x y^T in the lower triangle, and near it, if the first function accepts. It fills the card. */
bool is_shallow_update(const Call *call, Matrix y, Matrix c);
void shallow_update(Call *call, Matrix x, Matrix y, Matrix c);

__END_DECLS

#endif
