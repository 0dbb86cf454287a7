#include "case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/lapack.h"
#include "support/residual.h"

double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static bool is_symmetric(Row row)
{
    return row.routine == SYTRD || row.routine == SYTRF;
}

Case new_case(Row row, bool upper)
{
    const int nrhs = row.routine == GELS;
    const Case c = {.row = row,
                    .upper = upper && is_symmetric(row),
                    .input = random_matrix(row.m, row.n, 2),
                    .right_side = random_matrix(row.m, nrhs, 3),
                    .a = zeros(row.m, row.n),
                    .b = zeros(row.m, nrhs),
                    .d = zeros(row.n, 1),
                    .e = zeros(row.n - 1, 1),
                    .tau = zeros(row.n - is_symmetric(row), 1),
                    .ipiv = allocate((size_t)row.n, sizeof(int))};
    if (is_symmetric(row))
        symmetrize(c.input);
    return c;
}

void release_case(Case *c)
{
    const Dense all[] = {c->input, c->right_side, c->a, c->b, c->d, c->e, c->tau};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        release(all[i]);
    free(c->ipiv);
}

/* The upper case factors the reversed input, so that its reversed result is the lower case's. */
void reset_case(Case *c)
{
    memcpy(c->a.data, c->input.data, stored_bytes(c->a));
    memcpy(c->b.data, c->right_side.data, stored_bytes(c->b));
    if (c->upper)
        reverse(c->a);
}

double residual_of(Case *c)
{
    if (c->upper) {
        reverse(c->a);
        reverse(c->d);
        reverse(c->e);
        reverse(c->tau);
        reverse_pivots(c->ipiv, c->row.n);
    }
    switch (c->row.routine) {
    case SYTRD:
        return tridiagonal_residual(c->input, c->a, c->d.data, c->e.data, c->tau.data);
    case GEQRF:
        return qr_residual(c->input, c->a, c->tau.data);
    case SYTRF:
        return ldl_residual(c->input, c->a, c->ipiv);
    default:
        return solution_residual(c->input, c->b, c->right_side);
    }
}

static void call_lapack(Case *c, double *work, int lwork)
{
    const char *uplo = c->upper ? "U" : "L";
    const Dense a = c->a;
    int info;

    if (c->row.routine == SYTRD)
        dsytrd_(uplo, &a.n, a.data, &a.ld, c->d.data, c->e.data, c->tau.data, work, &lwork, &info);
    else if (c->row.routine == GEQRF)
        dgeqrf_(&a.m, &a.n, a.data, &a.ld, c->tau.data, work, &lwork, &info);
    else if (c->row.routine == SYTRF)
        dsytrf_(uplo, &a.n, a.data, &a.ld, c->ipiv, work, &lwork, &info);
    else
        dgels_("N", &a.m, &a.n, &c->b.n, a.data, &a.ld, c->b.data, &c->b.ld, work, &lwork, &info);
    if (info != 0) {
        fprintf(stderr, "hoist-bench: LAPACK returned INFO = %d\n", info);
        exit(EXIT_FAILURE);
    }
}

Times run_lapack(Case *c)
{
    double wanted;

    call_lapack(c, &wanted, -1);
    const Dense work = zeros((int)wanted, 1);
    const double start = milliseconds();
    call_lapack(c, work.data, work.m);
    const Times times = {.host = milliseconds() - start};
    release(work);
    return times;
}
