/* It works by panels, and factors a panel's diagonal block in the same way by leaves. */
#include "signed_lu.h"

#include "gpu/blas/blas.h"
#include "gpu/blas/steps.h"
#include "gpu/runtime/transfer.h"
#include "kernels.h"

static int64_t leaf_order(void)
{
    return min(TUNED(signed_lu_leaf_order), SIGNED_LU_LEAF_ORDER);
}

/* L21 = A21 U11^-1, and U12 = L11^-1 A12 */
static void solve_both(Call *call, Call *beside, Step s)
{
    solve_triangle(call, RIGHT, NON_UNIT_UPPER, PLAIN, s.diagonal, s.below);
    solve_triangle(beside, LEFT, UNIT_LOWER, PLAIN, s.diagonal, s.beside);
}

/* A22 := A22 - L21 U12, in m rows from i on and n columns from j on. */
static void update(Call *call, Step s, int64_t i, int64_t j, int64_t m, int64_t n)
{
    gemm(call, PLAIN, PLAIN, -1, rows(s.below, i, m), columns(s.beside, j, n), 1, block(s.rest, i, j, m, n));
}

static void factor_by_leaves(Call *call, Matrix a)
{
    for (int64_t k = 0; k < a.cols; k += leaf_order()) {
        const Step leaf = step_at(a, k, leaf_order());
        signed_lu_leaf(call, leaf.diagonal);
        solve_both(call, call, leaf);
        update(call, leaf, 0, 0, leaf.rest.rows, leaf.rest.cols);
    }
}

/* The next panel is updated first, and factored while the background updates the rest. */
void signed_lu(Call *call, Matrix a, HostMatrix host)
{
    Call *background = on_stream(call, FIRST_BACKGROUND), *beside = on_stream(call, FIRST_BACKGROUND + 1);
    const int64_t width = TUNED(signed_lu_block);

    for (int64_t j = 0; j < a.cols; j += width) {
        const Step s = step_at(a, j, width);
        const int64_t m = s.rest.rows, next = min(width, m), first = max(j, 1),
                      count = j + s.diagonal.cols - first;

        factor_by_leaves(call, s.diagonal);
        follow(beside, call);
        solve_both(call, beside, s);
        follow(call, beside);
        download(call, block(a, first, first, a.rows - first, count),
                 host_block(host, first, first - 1, a.rows - first, count), STRICTLY_LOWER);
        follow(call, background);
        update(call, s, 0, 0, m, next);
        update(call, s, 0, next, next, m - next);
        follow(background, call);
        update(background, s, next, next, m - next, m - next);
    }
}
