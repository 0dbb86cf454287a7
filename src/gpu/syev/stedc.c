/* The eigenproblem of a tridiagonal matrix, or of the matrix that Z reduced to it. */
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/kernels.h"
#include "gpu/runtime/driver.h"
#include "spectrum.h"

/* A complex matrix as a real one of twice the height. */
static Matrix as_real(Matrix a)
{
    const int64_t parts = is_complex(a.type) ? 2 : 1;
    return (Matrix){real_type(a.type), parts * a.rows, a.cols, parts * a.ld, a.data};
}

typedef struct {
    Matrix diagonals[2], exponent;
    Spectrum spectrum;
    Matrix vectors, given, product; /* the last two only if Z is updated */
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    const Type real = real_type(p->type);
    const int64_t n = p->n;

    w->diagonals[0] = scratch(call, real, n, 1);
    w->diagonals[1] = scratch(call, real, n - 1, 1);
    w->exponent = scratch(call, INT32, 1, 1);
    w->spectrum = carve_spectrum(call, w->diagonals[0], w->diagonals[1], wants_vectors(p));
    w->vectors = scratch(call, updates_z(p) ? real : p->type, n, wants_vectors(p) ? n : 0);
    w->given = scratch(call, p->type, n, updates_z(p) ? n : 0);
    w->product = scratch(call, p->type, n, w->given.cols);
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const int64_t n = p->n, run = min(TUNED(multiply_columns), n);
    const HostMatrix z = host_operand(p, "z");

    upload(call, host_operand(p, "d"), w->diagonals[0], WHOLE);
    upload(call, host_operand(p, "e"), w->diagonals[1], WHOLE);
    upload(call, z, w->given, WHOLE);
    await_transfers(call);
    const Selection all =
        find_eigenvalues(call, &w->spectrum, p, normalize(call, w->diagonals, 2, w->exponent));
    form_vectors(call, &w->spectrum.division, EIGENVECTORS, 0, w->vectors);
    send_eigenvalues(&w->spectrum, p, all);
    if (!updates_z(p)) {
        choose_signs(call, w->vectors, false);
        download(call, w->vectors, z, WHOLE);
    }
    for (int64_t j = 0; j < w->given.cols; j += run) {
        const Matrix part = columns(w->product, j, min(run, n - j));
        gemm(call, PLAIN, PLAIN, 1, as_real(w->given), columns(w->vectors, j, part.cols), 0, as_real(part));
        choose_signs(call, part, false);
        download(call, part, host_block(z, 0, j, n, part.cols), WHOLE);
    }
    return 0;
}

const Driver stedc_driver = {sizeof(Workspace), .carve = carve, solve};
