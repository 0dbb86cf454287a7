/* Reduction to bidiagonal form. A wide matrix is reduced as its adjoint, which exchanges Q and P. */
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/driver.h"
#include "one_stage.h"

typedef struct {
    Gebrd reduction;
    Matrix exponents;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    *(Workspace *)workspace =
        (Workspace){carve_gebrd(call, p->type, max(p->m, p->n), min(p->m, p->n)), scratch(call, INT32, 2, 1)};
}

static Matrix diagonal_of(Matrix a, int64_t j)
{
    return (Matrix){a.type, 1, a.cols - j, a.ld + 1, corner(a, 0, j).data};
}

static int64_t reduce(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    const bool is_wide = p->m < p->n;
    const HostMatrix host = adjoint_if(is_wide, host_operand(p, "a"));
    const Matrix a = w->reduction.panel.a;
    const Bidiagonal b = w->reduction.results;

    await(call, upload(call, host, a, WHOLE));
    const double unit = normalize(call, &a, 1, rows(w->exponents, 0, 1));
    run_gebrd(call, &w->reduction, is_graded(call, a, w->exponents));
    rescale(call, diagonal_of(a, 0), unit);
    rescale(call, diagonal_of(a, 1), unit);
    rescale(call, b.d, unit);
    rescale(call, b.e, unit);

    download(call, a, host, WHOLE);
    download(call, b.d, host_operand(p, "d"), WHOLE);
    download(call, rows(b.e, 0, a.cols - 1), host_operand(p, "e"), WHOLE);
    download(call, b.tauq, host_operand(p, is_wide ? "taup" : "tauq"), WHOLE);
    download(call, b.taup, host_operand(p, is_wide ? "tauq" : "taup"), WHOLE);
    return 0;
}

const Driver gebrd_driver = {sizeof(Workspace), .carve = carve, reduce};
