/* What makes the result of each routine right. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"
#include "support/residual.h"

static bool same_range(Dense a, Dense b, int j, int first, int end)
{
    return memcmp((char *)at(a, first, j), (char *)at(b, first, j), sizeof(double) * (size_t)(end - first)) ==
           0;
}

static bool same_spare_rows(Dense a, Dense b)
{
    bool same = true;
    for (int j = 0; j < a.n; j++)
        same &= same_range(a, b, j, a.m, a.ld);
    return same;
}

static void expect_nothing_else_written(const Call *before, const Call *after)
{
    const Dense a = before->a;
    bool same_triangle = true;

    for (int j = 0; j < a.n && (before->routine == SYTRD || before->routine == SYTRF); j++)
        same_triangle &=
            is_upper(before) ? same_range(a, after->a, j, j + 1, a.m) : same_range(a, after->a, j, 0, j);
    EXPECT(same_triangle);
    EXPECT(same_spare_rows(a, after->a) && same_spare_rows(before->b, after->b));
    EXPECT(same_spare_rows(before->d, after->d) && same_spare_rows(before->e, after->e));
    EXPECT(same_spare_rows(before->tau, after->tau) && same_spare_rows(before->work, after->work));
    EXPECT(after->ipiv[least(a.m, a.n)] == 0);
}

static void expect_right_symmetric(const Call *before, const Call *after)
{
    const int n = before->a.n;
    const Dense a = copy_of(before->a);
    Call lower = copy_call(after);

    if (is_upper(before)) {
        reverse(a);
        reverse(lower.a);
        reverse(lower.d);
        reverse(lower.e);
        reverse(lower.tau);
        reverse_pivots(lower.ipiv, n);
    }
    symmetrize(a);
    if (before->routine == SYTRD)
        EXPECT_AT_MOST(tridiagonal_residual(a, lower.a, lower.d.data, lower.e.data, lower.tau.data),
                       tolerance(n, n));
    else
        EXPECT_AT_MOST(ldl_residual(a, lower.a, lower.ipiv), tolerance(n, n));
    release(a);
    release_call(&lower);
}

/* gels does not return tau. A reflector whose tail is zero is the identity. */
static Dense recover_tau(Dense factors)
{
    const Dense tau = zeros(factors.n, 1);
    for (int j = 0; j < factors.n; j++) {
        const double tail = frobenius_norm((Dense){factors.m - j - 1, 1, factors.ld, at(factors, j + 1, j)});
        tau.data[j] = tail == 0 ? 0 : 2 / (1 + tail * tail);
    }
    return tau;
}

/* Below its first rows, Q^T B is what gels returns there after least squares, and Q^T X is zero if X has the
 * minimum norm. */
static double error_below(Dense factors, const double *tau, Dense vectors, const Dense *expected)
{
    const int m = factors.m, n = factors.n;
    const Dense x = copy_of(vectors);
    double error = 0;

    for (int j = 0; j < x.n; j++) {
        apply_q(factors, tau, true, at(x, 0, j));
        const double size = frobenius_norm((Dense){m, 1, m, at(x, 0, j)});
        for (int i = n; expected && i < m; i++)
            *at(x, i, j) -= *at(*expected, i, j);
        error = worse(error, frobenius_norm((Dense){m - n, 1, m, at(x, n, j)}) / size);
    }
    release(x);
    return error;
}

static void expect_right_gels(const Call *before, const Call *after)
{
    const bool wide = before->a.m < before->a.n, plain = toupper(before->option) == 'N';
    const Dense transposed = transpose_of(before->a);
    const Dense factors = wide ? transpose_of(after->a) : copy_of(after->a), tau = recover_tau(factors);
    const double bound = tolerance(factors.m, factors.n);

    EXPECT_AT_MOST(qr_residual(wide ? transposed : before->a, factors, tau.data), bound);
    EXPECT_AT_MOST(solution_residual(plain ? before->a : transposed, after->b, before->b), bound);
    if (wide != plain)
        EXPECT_AT_MOST(error_below(factors, tau.data, before->b, &after->b), bound);
    else
        EXPECT_AT_MOST(error_below(factors, tau.data, after->b, NULL), bound);
    release(transposed);
    release(factors);
    release(tau);
}

void expect_right(const Call *before, const Call *after)
{
    expect_nothing_else_written(before, after);
    EXPECT(after->info >= 0 && after->work.data[0] >= before->lwork);
    if (before->routine == GEQRF)
        EXPECT_AT_MOST(qr_residual(before->a, after->a, after->tau.data),
                       tolerance(before->a.m, before->a.n));
    else if (before->routine == GELS)
        expect_right_gels(before, after);
    else
        expect_right_symmetric(before, after);
}
