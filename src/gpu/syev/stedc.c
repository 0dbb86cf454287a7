/* The eigenproblem of a tridiagonal matrix, or of the matrix that Z reduced to it. */
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/kernels.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "gpu/runtime/transfer.h"
#include "kernels.h"
#include "spectrum.h"

/* A complex matrix as a real one of twice the height. */
static Matrix as_real(Matrix a)
{
    const int64_t parts = is_complex(a.type) ? 2 : 1;
    return (Matrix){real_type(a.type), parts * a.rows, a.cols, parts * a.ld, a.data};
}

int64_t drive_stedc(Call *call, const Problem *p)
{
    const Type real = real_type(p->type);
    const int64_t n = p->n, run = min(TUNED(multiply_columns), n);
    const HostMatrix z = host_matrix(p->type, p->z, n, n);
    Matrix diagonals[2], exponent, vectors, given, product;
    Spectrum spectrum;

    do {
        diagonals[0] = scratch(call, real, n, 1);
        diagonals[1] = scratch(call, real, n - 1, 1);
        exponent = scratch(call, INT32, 1, 1);
        spectrum = carve_spectrum(call, diagonals[0], diagonals[1], p->vectors);
        vectors = scratch(call, p->updates_z ? real : p->type, n, p->vectors ? n : 0);
        given = scratch(call, p->type, n, p->updates_z ? n : 0);
        product = scratch(call, p->type, n, given.cols);
    } while (arena_grew(call));
    if (failed(call))
        return 0;

    upload(call, host_vector(real, p->d, n), diagonals[0], WHOLE);
    upload(call, host_vector(real, p->e, n - 1), diagonals[1], WHOLE);
    upload(call, z, given, WHOLE);
    await_transfers(call);
    *p->found = solve_tridiagonal(call, &spectrum, p, normalize(call, diagonals, 2, exponent), &vectors);
    if (!p->updates_z) {
        choose_signs(call, vectors, false);
        download(call, vectors, z, WHOLE);
    }
    for (int64_t j = 0; j < given.cols; j += run) {
        const Matrix part = columns(product, j, min(run, n - j));
        gemm(call, PLAIN, PLAIN, 1, as_real(given), columns(vectors, j, part.cols), 0, as_real(part));
        choose_signs(call, part, false);
        download(call, part, host_block(z, 0, j, n, part.cols), WHOLE);
    }
    return 0;
}
