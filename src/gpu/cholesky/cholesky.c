/* It works by panels, and factors a panel's diagonal block in the same way by leaves. */
#include "cholesky.h"

#include "gpu/blas/blas.h"
#include "gpu/blas/steps.h"
#include "kernels.h"

static int64_t leaf_order(void)
{
    return min(TUNED(cholesky_leaf_order), CHOLESKY_LEAF_ORDER);
}

/* L21 = A21 L11^-H, and A22 := A22 - L21 L21^H */
static void eliminate_hermitian(Call *call, Step s)
{
    solve_triangle(call, RIGHT, NON_UNIT_LOWER, ADJOINT, s.diagonal, s.below);
    update_lower(call, s.below, ADJOINT, s.below, s.rest);
}

int64_t cholesky(Call *call, Matrix a, Matrix work)
{
    const int64_t width = TUNED(cholesky_block);
    int64_t info;

    clear(call, work);
    for (int64_t j = 0; j < a.cols; j += width) {
        const Step panel = step_at(a, j, width);
        for (int64_t k = 0; k < panel.diagonal.cols; k += leaf_order()) {
            const Step leaf = step_at(panel.diagonal, k, leaf_order());
            cholesky_leaf(call, leaf.diagonal, j + k, work);
            eliminate_hermitian(call, leaf);
        }
        eliminate_hermitian(call, panel);
    }
    fetch(call, work, &info);
    return info;
}
