/* V^H C has few elements and long sums, so it is split along the rows into parts, which run side by side. The
 * parts are equally long, and the last one reaches into the padding. */
#include "reflectors.h"

#include "arena.h"
#include "blas.h"
#include "kernels/kernels.h"

enum { TILE = 64, PART_ALIGNMENT = 16 };

/* With s parts, the excess is below both m / s + PART_ALIGNMENT and s PART_ALIGNMENT. */
int64_t reflector_padding(int64_t m)
{
    int64_t parts = 1;
    while (parts * parts * PART_ALIGNMENT < m)
        parts++;
    return (parts + 1) * PART_ALIGNMENT;
}

ReflectorWork carve_reflector_work(Call *call, Type type, int64_t width, int64_t m, int64_t n)
{
    const Tuning *sizes = tuning(call);
    const int64_t elements = round_up(width, 2) * n;
    const int64_t in_parts = min(elements * (m / sizes->qr_split_rows), sizes->qr_split_tiles * TILE * TILE);
    return (ReflectorWork){scratch(call, type, in_parts, 1), scratch(call, type, elements, 1),
                           scratch(call, type, elements, 1)};
}

/* Matrices side by side whose sum is V^H C. */
static Matrix project(Call *call, Matrix v, Matrix c, const ReflectorWork *work)
{
    const Tuning *sizes = tuning(call);
    const int64_t tiles = divide_up(v.cols, TILE) * divide_up(c.cols, TILE);
    const int64_t wanted = min(sizes->qr_split_tiles / tiles, v.rows / sizes->qr_split_rows);

    if (wanted > 1) {
        const int64_t height = round_up(divide_up(v.rows, wanted), PART_ALIGNMENT);
        const Matrix parts = reshaped(work->parts, v.cols, divide_up(v.rows, height) * c.cols);
        gemm_in_parts(call, v, c, height, parts);
        return parts;
    }

    const Matrix sum = reshaped(work->sum, v.cols, c.cols);
    for (int64_t i = 0; i < v.rows; i += sizes->qr_update_depth) {
        const int64_t depth = min(sizes->qr_update_depth, v.rows - i);
        gemm(call, ADJOINT, PLAIN, 1, rows(v, i, depth), rows(c, i, depth), i > 0, sum);
    }
    return sum;
}

Matrix reflector_weights(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work)
{
    const Matrix weights = reshaped(work->weights, v.cols, c.cols);
    Matrix sum = project(call, v, c, work);
    const bool in_parts = sum.cols > c.cols;

    if (in_parts && op == ADJOINT && v.cols <= QR_LEAF_COLUMNS) {
        sum_parts_and_multiply(call, sum, t, weights);
        return weights;
    }
    if (in_parts) {
        const Matrix parts = sum;
        sum = reshaped(work->sum, v.cols, c.cols);
        sum_parts(call, parts, sum);
    }
    gemm(call, op, PLAIN, 1, t, sum, 0, weights);
    return weights;
}

void apply_reflectors(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work)
{
    if (!is_empty(c))
        gemm(call, PLAIN, PLAIN, -1, v, reflector_weights(call, op, v, t, c, work), 1, c);
}
