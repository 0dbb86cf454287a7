/* A triangle is halved down to leaves, so that nearly all the work is gemm's. No block is inverted, which
 * would cost digits, and no zero is multiplied, which would spread NaNs. */
#include "blas.h"

/* The part of the product that has so many of the triangle's rows, from i on. */
static TriangularProduct part_of(TriangularProduct p, int64_t i, int64_t count)
{
    p.a = block(p.a, i, i, count, count);
    p.b = p.side == LEFT ? rows(p.b, i, count) : columns(p.b, i, count);
    return p;
}

static void apply(Call *call, TriangularProduct p) // NOLINT(misc-no-recursion): each level halves the order
{
    const int64_t n = p.a.rows, leaf = triangle_leaf_order(), half = round_up(n / 2, leaf);

    if (is_empty(p.b))
        return;
    if (n <= leaf) {
        triangle_leaf(call, &p);
        return;
    }

    const TriangularProduct halves[] = {part_of(p, 0, half), part_of(p, half, n - half)};
    const TriangularProduct source = halves[!works_forward(&p)], target = halves[works_forward(&p)];
    const Matrix between = is_lower_triangle(p.triangle) ? block(p.a, half, 0, n - half, half)
                                                         : block(p.a, 0, half, half, n - half);

    apply(call, p.inverse ? source : target);
    if (p.side == LEFT)
        gemm(call, p.op, PLAIN, p.inverse ? -1 : 1, between, source.b, 1, target.b);
    else
        gemm(call, PLAIN, p.op, p.inverse ? -1 : 1, source.b, between, 1, target.b);
    apply(call, p.inverse ? target : source);
}

void solve_triangle(Call *call, Side side, Triangle triangle, Op op, Matrix a, Matrix b)
{
    apply(call, (TriangularProduct){side, triangle, op, true, a, b, false});
}

void solve_for_inverse(Call *call, Triangle triangle, Matrix a, Matrix b)
{
    apply(call, (TriangularProduct){RIGHT, triangle, PLAIN, true, a, b, true});
}

void multiply_triangle(Call *call, Side side, Triangle triangle, Op op, Matrix a, Matrix b)
{
    apply(call, (TriangularProduct){side, triangle, op, false, a, b, false});
}
