/* The records of the estimates of a condition number. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

/* The true condition number is found up to this order. */
enum { MOST_INVERTED = 100 };

static int lay_out_estimator(Call *call, Shape s)
{
    const bool adjoint = s.routine == POCON && s.uplo == 'U';
    const Region region = s.routine == GECON   ? whole(s.n, s.n)
                          : s.routine == TRCON ? triangle_of(s, s.n)
                                               : band(s.n, s.n, 0, FAR);

    lay_out(call, A, adjoint, region, NOTHING);
    if (s.routine != TRCON)
        lay_out(call, FACTORED, adjoint, region, NOTHING);
    lay_out_results(call, D, 1, 1);
    lay_out_results(call, RWORK, (s.routine == GECON ? 2 : 1) * s.n, 0);
    lay_out_results(call, IWORK, s.n, 0);
    return s.n * (is_complex(s.precision) || s.routine == SYCON ? 2 : s.routine == GECON ? 4 : 3);
}

/* Of the matrix behind the factors. */
static double norm_of(const Call *call)
{
    const Shape s = call->shape;
    const Slot slot = s.routine == TRCON ? A : FACTORED;
    const bool is_half = s.routine == POCON || s.routine == SYCON;
    double *const sums = allocate((size_t)s.n, sizeof *sums), norm = 0;
    Number *const column = new_vector(s.n);

    for (int j = 0; j < s.n; j++) {
        const Rows rows = rows_in(call->arrays[slot].read, j);

        get_column(view(call, slot), j, rows, column);
        for (int i = rows.first; i < rows.end; i++) {
            sums[toupper(s.norm) == 'I' ? i : j] += cabs(column[i]);
            sums[i] += is_half && i != j ? cabs(column[i]) : 0;
        }
    }
    for (int j = 0; j < s.n; j++)
        norm = fmax(norm, sums[j] + (s.routine == TRCON && toupper(s.diag) == 'U'));
    free(sums);
    free(column);
    return real_precision(s.precision) == SINGLE ? (float)norm : norm;
}

static Routine factorization_for(Routine estimator)
{
    return estimator == GECON ? GETRF : estimator == POCON ? POTRF : SYTRF;
}

static void take_factors(Call *call, uint64_t *state)
{
    take_factors_of(factorization_for(call->shape.routine), call, state);
    call->shape.anorm = norm_of(call);
}

static void scale_factored(Call *call, double factor)
{
    multiply_by(view(call, FACTORED), factor);
    factor_again(factorization_for(call->shape.routine), call);
    call->shape.anorm = norm_of(call);
}

static void scale_triangle(Call *call, double factor)
{
    multiply_by(view(call, A), call->shape.diag == 'N' ? factor : 1);
}

/* Gauss and Jordan's elimination by columns, of a on top of the identity. That leaves the inverse below. */
static void invert(int n, Number a[n][2 * n])
{
    for (int k = 0; k < n; k++) {
        int best = k;
        for (int j = k; j < n; j++)
            best = cabs(a[j][k]) > cabs(a[best][k]) ? j : best;
        const Number pivot = a[best][k];
        for (int i = 0; i < 2 * n; i++) {
            const Number kept = a[best][i] / pivot;
            a[best][i] = a[k][i];
            a[k][i] = kept;
        }
        for (int j = 0; j < n; j++)
            for (int i = 2 * n - 1; i >= k && j != k; i--)
                a[j][i] -= a[k][i] * a[j][k];
    }
}

static double true_condition(const Call *call)
{
    const int n = call->shape.n;
    const double norm = norm_of(call);
    Number(*const a)[2 * n] = allocate((size_t)n, sizeof *a);
    double largest = 0;

    for (int j = 0; j < n; j++) {
        a[j][n + j] = 1;
        add_matrix_product(a[j], call, toupper(call->shape.norm) == 'I' ? 'T' : 'N', a[j] + n);
        multiply_by(as_dense(a[j], n), 1 / norm);
    }
    invert(n, a);
    for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += cabs(a[j][n + i]);
        largest = fmax(largest, sum);
    }
    free(a);
    return largest;
}

/* An estimate is never too large, but for the errors of its solves. Netlib's testers let it be 30 times too
 * small.
 */
static double estimate_error(const Call *before, const Call *after)
{
    const double rcond = creal(get(view(after, D), 0, 0));

    if (before->shape.n > MOST_INVERTED)
        return rcond > 0 && rcond <= 1 ? 0 : INFINITY;
    const double condition = true_condition(before);
    return rcond * condition <= 30 ? fmax(1 - rcond * condition, 0) / condition : INFINITY;
}

const Record GECON_record = {
    "condition",
    "gecon",
    "gecon",
    {ARG_NORM, ARG_N, ARG_A, ARG_ANORM, ARG_D, ARG_WORK, ARG_IWORK, ARG_RWORK, ARG_INFO},
    .traits = ESTIMATOR | REAL_IWORK,
    .lay_out = lay_out_estimator,
    .prepare = take_factors,
    .residual = estimate_error,
    .netlib = "GE",
    .fault_order = 3,
    .scale = scale_factored};

const Record POCON_record = {
    "condition",
    "pocon",
    "pocon",
    {ARG_UPLO, ARG_N, ARG_A, ARG_ANORM, ARG_D, ARG_WORK, ARG_IWORK, ARG_RWORK, ARG_INFO},
    .traits = ESTIMATOR | REAL_IWORK | UPPER_IS_ADJOINT,
    .lay_out = lay_out_estimator,
    .prepare = take_factors,
    .residual = estimate_error,
    .netlib = "PO",
    .scale = scale_factored};

const Record SYCON_record = {
    "condition",
    "sycon",
    "hecon",
    {ARG_UPLO, ARG_N, ARG_A, ARG_IPIV, ARG_ANORM, ARG_D, ARG_WORK, ARG_IWORK, ARG_INFO},
    .traits = ESTIMATOR | REAL_IWORK | HERMITIAN_A | COMPLEX_SYMMETRIC | GIVEN_PIVOTS,
    .lay_out = lay_out_estimator,
    .prepare = take_factors,
    .residual = estimate_error,
    .netlib = "SY",
    .hermitian_netlib = "HE",
    .scale = scale_factored};

const Record TRCON_record = {
    "condition",
    "trcon",
    "trcon",
    {ARG_NORM, ARG_UPLO, ARG_DIAG, ARG_N, ARG_A, ARG_D, ARG_WORK, ARG_IWORK, ARG_RWORK, ARG_INFO},
    .traits = ESTIMATOR | REAL_IWORK | DEFINITE_A | AS_STORED,
    .lay_out = lay_out_estimator,
    .prepare = turn_diagonal,
    .residual = estimate_error,
    .netlib = "TR",
    .scale = scale_triangle};
