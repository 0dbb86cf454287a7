#include "precise.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

Precise zeros(int m, int n)
{
    return (Precise){m, n, allocate((size_t)m * (size_t)n + 1, sizeof(Wide))};
}

Precise widened(Dense a, Region region)
{
    const Precise wide = zeros(a.m, a.n);

    for (int j = 0; j < region.n; j++)
        for (int i = rows_in(region, j).first; i < rows_in(region, j).end; i++)
            *at(wide, i, j) = get(a, i, j);
    return wide;
}

Precise mirrored(Dense a, bool hermitian)
{
    const Precise wide = widened(a, band(a.n, a.n, 0, FAR));

    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.n; i++) {
            const Wide x = *at(wide, i, j);
            *at(wide, j, i) = !hermitian ? x : i == j ? creall(x) : conjl(x);
        }
    return wide;
}

Precise adjoint_of(Precise a, int n)
{
    const Precise other = zeros(n, n);

    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            *at(other, i, j) = conjl(*at(a, j, i));
    return other;
}

static long double squared(Wide x)
{
    return creall(x) * creall(x) + cimagl(x) * cimagl(x);
}

static void reflect_columns(Precise v, int k, Wide tau, Precise c, int first)
{
    for (int j = first; j < c.n; j++) {
        Wide product = *at(c, k, j);
        for (int i = k + 1; i < c.m; i++)
            product += conjl(*at(v, i, k)) * *at(c, i, j);
        for (int i = k; i < c.m; i++)
            *at(c, i, j) -= tau * product * (i == k ? 1 : *at(v, i, k));
    }
}

void precise_qr(Precise a, int k, Wide *tau)
{
    for (int j = 0; j < k; j++) {
        const Wide alpha = *at(a, j, j);
        long double tail = 0;

        for (int i = j + 1; i < a.m; i++)
            tail += squared(*at(a, i, j));
        if (tail == 0 && cimagl(alpha) == 0)
            continue;
        const long double beta = -copysignl(sqrtl(tail + squared(alpha)), creall(alpha));
        for (int i = j + 1; i < a.m; i++)
            *at(a, i, j) /= alpha - beta;
        *at(a, j, j) = beta;
        reflect_columns(a, j, conjl(1 - alpha / beta), a, j + 1);
        if (tau)
            tau[j] = 1 - alpha / beta;
    }
}

void precise_reflect(Precise v, const Wide *tau, int k, bool adjoint, Precise c)
{
    for (int step = 0; step < k; step++)
        reflect_columns(v, adjoint ? step : k - 1 - step, adjoint ? conjl(tau[step]) : tau[k - 1 - step], c,
                        0);
}

/* Row i of op(t) times column j of b, without the diagonal's term. */
static Wide rest_of_row(Precise t, bool adjoint, Precise b, int i, int j)
{
    Wide sum = 0;

    for (int k = adjoint ? i + 1 : 0; k < (adjoint ? t.n : i); k++)
        sum += (adjoint ? conjl(*at(t, k, i)) : *at(t, i, k)) * *at(b, k, j);
    return sum;
}

/* Both take the diagonal to be real. */

void precise_solve(Precise t, bool adjoint, Precise b)
{
    for (int j = 0; j < b.n; j++)
        for (int step = 0; step < t.n; step++) {
            const int i = adjoint ? t.n - 1 - step : step;
            *at(b, i, j) = (*at(b, i, j) - rest_of_row(t, adjoint, b, i, j)) / creall(*at(t, i, i));
        }
}

void precise_multiply(Precise t, bool adjoint, Precise b)
{
    for (int j = 0; j < b.n; j++)
        for (int step = 0; step < t.n; step++) {
            const int i = adjoint ? step : t.n - 1 - step;
            *at(b, i, j) = *at(b, i, j) * creall(*at(t, i, i)) + rest_of_row(t, adjoint, b, i, j);
        }
}

void precise_cholesky(Precise b)
{
    for (int k = 0; k < b.n; k++) {
        const long double root = sqrtl(creall(*at(b, k, k)));
        for (int i = k; i < b.n; i++)
            *at(b, i, k) /= root;
        for (int j = k + 1; j < b.n; j++)
            for (int i = j; i < b.n; i++)
                *at(b, i, j) -= *at(b, i, k) * conjl(*at(b, j, k));
    }
}

static void exchange(Wide *x, Wide *y, int count, int step)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        const Wide kept = x[i * step];
        x[i * step] = y[i * step];
        y[i * step] = kept;
    }
}

static void subtract_row(Precise a, int i, Wide factor, int k)
{
    for (int j = 0; j < a.n; j++)
        *at(a, i, j) -= factor * *at(a, k, j);
}

/* Gauss and Jordan's. The pivot of a column is brought to the diagonal by exchanging rows alone. */
void precise_eliminate(Precise a, Precise b)
{
    bool *done = allocate((size_t)a.n, sizeof *done);

    for (int step = 0; step < a.n; step++) {
        int row = -1, k = 0;
        for (int j = 0; j < a.n; j++)
            for (int i = 0; i < a.n && !done[j]; i++)
                if (!done[i] && (row < 0 || squared(*at(a, i, j)) > squared(*at(a, row, k)))) {
                    row = i;
                    k = j;
                }
        exchange(at(a, row, 0), at(a, k, 0), a.n, a.m);
        exchange(at(b, row, 0), at(b, k, 0), b.n, b.m);
        done[k] = true;
        for (int i = 0; i < a.n; i++) {
            const Wide factor = i == k ? 0 : *at(a, i, k) / *at(a, k, k);
            subtract_row(a, i, factor, k);
            subtract_row(b, i, factor, k);
            *at(a, i, k) *= i == k;
        }
    }
    for (int j = 0; j < b.n; j++)
        for (int i = 0; i < a.n; i++)
            *at(b, i, j) /= *at(a, i, i);
    free(done);
}

static bool is_real(Precise a)
{
    for (int i = 0; i < a.m * a.n; i++)
        if (cimagl(a.data[i]) != 0)
            return false;
    return true;
}

/* Most of the tests' time is spent here, and a real matrix needs a third of it. */
static void rotate_columns(Precise a, bool real, int p, int q, long double cosine, Wide sine)
{
    for (int i = 0; i < a.m && real; i++) {
        long double *const x = (long double *)at(a, i, p), *const y = (long double *)at(a, i, q), kept = *x;
        *x = cosine * kept - creall(sine) * *y;
        *y = creall(sine) * kept + cosine * *y;
    }
    for (int i = 0; i < a.m && !real; i++) {
        const Wide x = *at(a, i, p), y = *at(a, i, q);
        *at(a, i, p) = cosine * x - conjl(sine) * y;
        *at(a, i, q) = sine * x + cosine * y;
    }
}

/* False if element (p, q) is negligible already. */
static bool annihilate(Precise a, Precise z, bool real, int p, int q)
{
    const long double first = creall(*at(a, p, p)), second = creall(*at(a, q, q)),
                      size = sqrtl(squared(*at(a, p, q)));

    if (size <= LDBL_EPSILON * fminl(fabsl(first), fabsl(second)))
        return false;
    const long double ratio = (second - first) / (2 * size);
    const long double tangent = copysignl(1, ratio) / (fabsl(ratio) + hypotl(1, ratio)),
                      cosine = 1 / hypotl(1, tangent);
    const Wide sine = tangent * cosine / size * *at(a, p, q);

    rotate_columns(a, real, p, q, cosine, sine);
    rotate_columns(z, real, p, q, cosine, sine);
    for (int j = 0; j < a.n; j++) {
        *at(a, p, j) = conjl(*at(a, j, p));
        *at(a, q, j) = conjl(*at(a, j, q));
    }
    *at(a, p, p) = first - tangent * size;
    *at(a, q, q) = second + tangent * size;
    *at(a, p, q) = *at(a, q, p) = 0;
    return true;
}

Precise precise_eigenproblem(Precise a, bool vectors)
{
    enum { MOST_SWEEPS = 60 };
    const Precise z = zeros(vectors ? a.n : 0, a.n);
    const bool real = is_real(a);
    bool has_changed = true;

    for (int i = 0; i < z.m; i++)
        *at(z, i, i) = 1;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_changed; sweep++) {
        has_changed = false;
        for (int p = 0; p < a.n; p++)
            for (int q = p + 1; q < a.n; q++)
                has_changed |= annihilate(a, z, real, p, q);
    }
    for (int p = 0; p < a.n; p++)
        for (int q = p + 1; q < a.n; q++)
            if (creall(*at(a, q, q)) < creall(*at(a, p, p))) {
                exchange(at(a, p, p), at(a, q, q), 1, 1);
                exchange(at(z, 0, p), at(z, 0, q), z.m, 1);
            }
    return z;
}

long double column_norm(Precise a, int j)
{
    long double squares = 0;

    for (int i = 0; i < a.m; i++)
        squares += squared(*at(a, i, j));
    return sqrtl(squares);
}

/* False if the columns are orthogonal already. */
static bool orthogonalize(Precise a, Precise v, bool real, int p, int q)
{
    const long double first = column_norm(a, p), second = column_norm(a, q);
    Wide product = 0;

    for (int i = 0; i < a.m; i++)
        product += conjl(*at(a, i, p)) * *at(a, i, q);
    const long double size = sqrtl(squared(product));
    if (size <= 4 * LDBL_EPSILON * first * second)
        return false;

    const long double ratio = (second - first) * (second + first) / (2 * size);
    const long double tangent = copysignl(1, ratio) / (fabsl(ratio) + hypotl(1, ratio)),
                      cosine = 1 / hypotl(1, tangent);
    rotate_columns(a, real, p, q, cosine, tangent * cosine / size * product);
    rotate_columns(v, real, p, q, cosine, tangent * cosine / size * product);
    return true;
}

Precise precise_svd(Precise a)
{
    enum { MOST_SWEEPS = 60 };
    const Precise v = zeros(a.n, a.n);
    const bool real = is_real(a);
    bool has_changed = true;

    for (int i = 0; i < v.n; i++)
        *at(v, i, i) = 1;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_changed; sweep++) {
        has_changed = false;
        for (int p = 0; p < a.n; p++)
            for (int q = p + 1; q < a.n; q++)
                has_changed |= orthogonalize(a, v, real, p, q);
    }
    for (int p = 0; p < a.n; p++)
        for (int q = p + 1; q < a.n; q++)
            if (column_norm(a, q) > column_norm(a, p)) {
                exchange(at(a, 0, p), at(a, 0, q), a.m, 1);
                exchange(at(v, 0, p), at(v, 0, q), v.m, 1);
            }
    return v;
}
