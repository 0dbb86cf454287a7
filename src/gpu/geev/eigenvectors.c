#include "eigenvectors.h"

#include <math.h>

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"

Eigenvectors carve_eigenvectors(Call *call, Matrix x)
{
    return (Eigenvectors){x, scratch(call, x.type, MOST_SOLVED_ROWS, x.cols), scratch(call, INT32, 1, 1)};
}

static void solve_for_right_vectors(Call *call, const Eigenvectors *e, Matrix t)
{
    const int64_t n = t.rows, height = min(TUNED(substitution_block), MOST_SOLVED_ROWS - 1);
    const int exponent = ilogb(unit_for(call, t.type, largest_exponent(call, &t, 1, e->exponent)));

    clear(call, e->x);
    for (int64_t i = (n - 1) / height * height; i >= 0; i -= height) {
        const int64_t end = min(i + height, n);
        const Matrix solved = rows(e->solved, 0, end - i + 1);

        solve_rows(call, t, exponent, (Range){i, end}, e->x, solved);
        if (i > 0)
            gemm(call, PLAIN, PLAIN, -1, block(t, 0, i - 1, i, solved.rows), corner(solved, 0, i - 1), 1,
                 block(e->x, 0, i - 1, i, n - i + 1));
    }
}

/* T^H in reverse order is a Schur form too. Reversing its vectors exchanges the two parts of a pair's, which
 * gives i times the conjugate, as a left vector needs. */
void solve_for_eigenvectors(Call *call, const Eigenvectors *e, Matrix t, Side side)
{
    if (side == LEFT)
        flip(call, t);
    solve_for_right_vectors(call, e, t);
    if (side == LEFT) {
        flip(call, t);
        reverse_rows(call, e->x);
        reverse_columns(call, e->x);
    }
    normalize_by_largest(call, t, e->x);
}

/* Runs of columns leave out most of the zeros. */
void transform_eigenvectors(Call *call, const Eigenvectors *e, Side side, Matrix z, Matrix v)
{
    const int64_t n = z.cols, run = TUNED(eigenvector_run);

    for (int64_t j = 0; j < n; j += run) {
        const int64_t count = min(run, n - j);
        const int64_t first = side == LEFT ? max(j - 2, 0) : 0,
                      end = side == LEFT ? n : min(j + count + 2, n);

        gemm(call, PLAIN, PLAIN, 1, columns(z, first, end - first), block(e->x, first, j, end - first, count),
             0, columns(v, j, count));
    }
}
