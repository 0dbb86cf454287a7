/* A^-1 = X^H X for X = L^-1, and its two steps, trtri and lauum. The upper case is the same for L = U^T. */
#include "gpu/blas/blas.h"
#include "gpu/kernels/diagonal.h"
#include "gpu/runtime/driver.h"
#include "lower.h"

typedef struct {
    Lower l;
    Matrix spare; /* the rows of one panel */
} Workspace;

/* A Cholesky factor has a real diagonal. */
static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;

    w->l = carve_lower(call, p, !option(p, "diag"));
    w->spare = scratch(call, p->type, w->l.width, p->n);
}

/* X L = I, from the last panel to the first. Each needs only its own rows of L, and finishes its columns. */
static void invert(Call *call, const Problem *p, Workspace *w, bool is_whole_task)
{
    Lower *const l = &w->l;

    for (int64_t panel = l->panels - 1; panel >= 0; panel--)
        request_strip(call, l, BY_ROWS, panel, !is_whole_task);
    for (int64_t panel = l->panels - 1; panel >= 0; panel--) {
        const Matrix own = strip_of(l, BY_ROWS, panel), x = strip_of(l, BY_COLUMNS, panel);
        const Matrix kept = block(w->spare, 0, 0, own.rows, own.cols);
        const int64_t j = panel_start(l, panel);

        receive_strip(call, l, BY_ROWS, panel);
        copy(call, own, kept);
        clear(call, own);
        set_upper_to_identity(call, rows(x, 0, x.cols));
        /* X(:, J) = R(:, J) L(J, J)^-1, and R(:, :j) := R(:, :j) - X(:, J) L(J, :j), where R begins as I. */
        solve_for_inverse(call, triangle_of(false, is_unit(p)), corner(kept, 0, j), x);
        gemm(call, PLAIN, PLAIN, -1, x, columns(kept, 0, j), 1, block(l->a, j, 0, x.rows, j));
        if (is_whole_task)
            return_strip(call, l, BY_COLUMNS, panel);
    }
}

/* A panel's rows of L^H L need no earlier rows of L, so they take its place in order. */
static void multiply_by_adjoint(Call *call, const Workspace *w)
{
    const Lower *const l = &w->l;

    for (int64_t panel = 0; panel < l->panels; panel++) {
        const Matrix own = strip_of(l, BY_ROWS, panel), below = strip_of(l, BY_COLUMNS, panel);
        const Matrix product = block(w->spare, 0, 0, own.rows, own.cols);

        gemm(call, ADJOINT, PLAIN, 1, below, block(l->a, panel_start(l, panel), 0, below.rows, own.cols), 0,
             product);
        copy(call, product, own);
        return_strip(call, l, BY_ROWS, panel);
    }
}

/* It computes through NaNs, since it writes before all has arrived. */
static int64_t run_trtri(Call *call, const Problem *p, void *workspace)
{
    const int64_t info = is_unit(p) ? 0 : first_zero_on_diagonal(call, host_operand(p, "a"));

    if (info == 0)
        invert(call, p, workspace, true);
    return info;
}

static int64_t run_lauum(Call *call, UNUSED const Problem *p, void *workspace)
{
    Workspace *const w = workspace;

    for (int64_t panel = 0; panel < w->l.panels; panel++)
        request_strip(call, &w->l, BY_COLUMNS, panel, true);
    for (int64_t panel = 0; panel < w->l.panels; panel++)
        receive_strip(call, &w->l, BY_COLUMNS, panel);
    multiply_by_adjoint(call, w);
    return 0;
}

static int64_t run_potri(Call *call, const Problem *p, void *workspace)
{
    const int64_t info = first_zero_on_diagonal(call, host_operand(p, "a"));

    if (info == 0) {
        invert(call, p, workspace, false);
        multiply_by_adjoint(call, workspace);
    }
    return info;
}

const Driver trtri_driver = {sizeof(Workspace), .carve = carve, run_trtri, .is_transfer_bound = true};
const Driver lauum_driver = {sizeof(Workspace), .carve = carve, run_lauum, .is_transfer_bound = true};
const Driver potri_driver = {sizeof(Workspace), .carve = carve, run_potri, .is_transfer_bound = true};
