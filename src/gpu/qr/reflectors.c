/* V^H C has few elements and long sums, so it is split along the rows into parts, which run side by side. The
 * parts are equally long, and the last one reaches into the padding. */
#include "reflectors.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

enum {
    TILE = 64,
    PART_ALIGNMENT = 16,
    MOST_FUSED_COLUMNS = 1024, /* beyond this, a launch less is worth less than gemm's speed */
};

/* With s parts, the excess is below both m / s + PART_ALIGNMENT and s PART_ALIGNMENT. */
static int64_t reflector_padding(int64_t m)
{
    int64_t parts = 1;
    while (parts * parts * PART_ALIGNMENT < m)
        parts++;
    return (parts + 1) * PART_ALIGNMENT;
}

Matrix carve_padded(Call *call, Type type, int64_t m, int64_t n)
{
    Matrix a = scratch(call, type, m + reflector_padding(m), n);
    a.rows = m;
    return a;
}

void clear_padding(Call *call, Matrix a)
{
    clear(call, rows(a, a.rows, reflector_padding(a.rows)));
}

ReflectorWork carve_split_work(Call *call, Type type, int64_t elements, int64_t m, int64_t tiles)
{
    const int64_t in_parts = min(elements * (m / TUNED(qr_split_rows)), tiles * TILE * TILE);
    return (ReflectorWork){.parts = scratch(call, type, in_parts, 1), .tiles = tiles};
}

ReflectorWork carve_reflector_work(Call *call, Type type, int64_t width, int64_t m, int64_t n)
{
    const int64_t elements = round_up(width, 4) * n;
    ReflectorWork work = carve_split_work(call, type, elements, m, TUNED(qr_split_tiles));

    work.sum = scratch(call, type, elements, 1);
    work.weights = scratch(call, type, elements, 1);
    return work;
}

/* Returns matrices side by side whose sum is V^H C. If one is enough, it is sum. */
static Matrix project(Call *call, Matrix v, Matrix c, Matrix sum, const ReflectorWork *work)
{
    const int64_t tiles = divide_up(v.cols, TILE) * divide_up(c.cols, TILE);
    const int64_t wanted = min(work->tiles / tiles, v.rows / TUNED(qr_split_rows));

    if (wanted > 1) {
        const int64_t height = round_up(divide_up(v.rows, wanted), PART_ALIGNMENT);
        const Matrix parts = reshaped(work->parts, v.cols, divide_up(v.rows, height) * c.cols);
        gemm_in_parts(call, v, c, height, parts);
        return parts;
    }
    /* In one part, gemm's complex sums would round more than LAPACK's. */
    if (v.cols <= min(TUNED(qr_leading), THIN_COLUMNS) && !is_empty(v)) {
        thin_products(call, v, c, sum);
        return sum;
    }

    for (int64_t i = 0; i < v.rows; i += TUNED(qr_update_depth)) {
        const int64_t depth = min(TUNED(qr_update_depth), v.rows - i);
        gemm(call, ADJOINT, PLAIN, 1, rows(v, i, depth), rows(c, i, depth), i > 0, sum);
    }
    return sum;
}

void inner_products(Call *call, Matrix v, Matrix c, Matrix products, const ReflectorWork *work)
{
    const Matrix parts = project(call, v, c, products, work);
    if (parts.data != products.data)
        sum_parts(call, parts, products);
}

Matrix reflector_weights(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work)
{
    const Matrix sum = reshaped(work->sum, v.cols, c.cols), weights = reshaped(work->weights, v.cols, c.cols);

    if (op == ADJOINT && v.cols <= QR_LEAF_COLUMNS && c.cols <= MOST_FUSED_COLUMNS) {
        sum_parts_and_multiply(call, project(call, v, c, sum, work), t, weights);
        return weights;
    }
    inner_products(call, v, c, sum, work);
    gemm(call, op, PLAIN, 1, t, sum, 0, weights);
    return weights;
}

void apply_reflectors(Call *call, Op op, Matrix v, Matrix t, Matrix c, const ReflectorWork *work)
{
    if (!is_empty(c))
        gemm(call, PLAIN, PLAIN, -1, v, reflector_weights(call, op, v, t, c, work), 1, c);
}

void apply_part_of_q(Call *call, Op op, int64_t earlier, Matrix v, Matrix t, Matrix c,
                     const ReflectorWork *work)
{
    const int64_t k = op == ADJOINT && earlier == 0 ? min(TUNED(qr_leading), v.cols) : v.cols;

    apply_reflectors(call, op, columns(v, 0, k), block(t, 0, 0, k, k), c, work);
    if (k < v.cols)
        apply_reflectors(call, op, corner(v, k, k), corner(t, k, k), corner(c, k, 0), work);
}
