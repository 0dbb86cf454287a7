#include "residual.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EXACT_COLUMNS = 200, MOST_EXACT_ELEMENTS = 100000 };

double tolerance(int m, int n)
{
    return 30 * (DBL_EPSILON / 2) * (least(m, n) + sqrt(most(m, n)));
}

double worse(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

static double dot(const double *x, const double *y, int count)
{
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += x[i + k] * y[i + k];
    for (; i < count; i++)
        sums[0] += x[i] * y[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void add_multiple(double *restrict y, double factor, const double *restrict x, int count)
{
    for (int i = 0; factor != 0 && i < count; i++)
        y[i] += factor * x[i];
}

static void swap(double *x, int i, int j)
{
    const double kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

/* y := y + factor A x */
static void add_product(double *y, double factor, Dense a, const double *x)
{
    for (int j = 0; j < a.n; j++)
        add_multiple(y, factor * x[j], at(a, 0, j), a.m);
}

void apply_q(Dense vectors, const double *tau, bool transpose, double *x)
{
    const int count = least(vectors.m, vectors.n);
    for (int step = 0; step < count; step++) {
        const int j = transpose ? step : count - 1 - step, length = vectors.m - j - 1;
        const double *tail = at(vectors, j + 1, j);
        const double weight = tau[j] * (x[j] + dot(tail, x + j + 1, length));
        x[j] -= weight;
        add_multiple(x + j + 1, -weight, tail, length);
    }
}

/* I - tau v v^T is orthogonal if tau is 0 or 2 / v^T v. */
double reflector_error(Dense vectors, const double *tau)
{
    double error = 0;
    for (int j = 0; j < least(vectors.m, vectors.n); j++) {
        const double *tail = at(vectors, j + 1, j);
        error = worse(error, fabs(tau[j] * (tau[j] * (1 + dot(tail, tail, vectors.m - j - 1)) - 2)));
    }
    return error;
}

typedef struct {
    Dense matrix;
    const double *tau, *d, *e;
    const int *ipiv;
} Factors;

/* y, which is zero, becomes the product of the factors with x, which may be overwritten. */
typedef void Multiply(const Factors *factors, double *x, double *y);

static double probe(Dense a, const Factors *factors, Multiply *multiply, bool by_column)
{
    const bool exact = a.n <= MOST_EXACT_COLUMNS && (int64_t)a.m * a.n <= MOST_EXACT_ELEMENTS;
    const Dense x = exact ? zeros(a.n, a.n) : random_matrix(a.n, 1, 1);
    const Dense expected = zeros(a.m, x.n), found = zeros(a.m, x.n);
    double error = 0;

    for (int j = 0; j < x.n; j++) {
        if (exact)
            *at(x, j, j) = 1;
        add_product(at(expected, 0, j), 1, a, at(x, 0, j));
        multiply(factors, at(x, 0, j), at(found, 0, j));
        if (by_column)
            error = worse(error, relative_distance((Dense){a.m, 1, a.m, at(found, 0, j)},
                                                   (Dense){a.m, 1, a.m, at(expected, 0, j)}));
    }
    error = worse(error, relative_distance(found, expected));
    release(x);
    release(expected);
    release(found);
    return error;
}

static void multiply_qr(const Factors *f, double *x, double *y)
{
    for (int j = 0; j < f->matrix.n; j++)
        add_multiple(y, x[j], at(f->matrix, 0, j), least(j + 1, f->matrix.m));
    apply_q(f->matrix, f->tau, false, y);
}

double qr_residual(Dense a, Dense factors, const double *tau)
{
    const double error = probe(a, &(Factors){factors, .tau = tau}, multiply_qr, true);
    return worse(error, reflector_error(factors, tau));
}

static void multiply_tridiagonal(const Factors *f, double *x, double *y)
{
    const int n = f->matrix.n + 1;

    apply_q(f->matrix, f->tau, true, x + 1);
    for (int i = 0; i < n; i++)
        y[i] = f->d[i] * x[i] + (i > 0 ? f->e[i - 1] * x[i - 1] : 0) + (i + 1 < n ? f->e[i] * x[i + 1] : 0);
    apply_q(f->matrix, f->tau, false, y + 1);
}

double tridiagonal_residual(Dense a, Dense factors, const double *d, const double *e, const double *tau)
{
    const Dense vectors = {a.n - 1, a.n - 1, factors.ld, at(factors, 1, 0)};

    /* T is stored twice. */
    for (int i = 0; i < a.n; i++)
        if (*at(factors, i, i) != d[i] || (i + 1 < a.n && *at(factors, i + 1, i) != e[i]))
            return INFINITY;
    const double error = probe(a, &(Factors){vectors, tau, d, e, NULL}, multiply_tridiagonal, false);
    return worse(error, reflector_error(vectors, tau));
}

/* L = P_1 L_1 P_2 L_2 ..., where each L_k is the identity but for the columns of one pivot. */
static void multiply_ldl(const Factors *f, double *x, double *y)
{
    const Dense a = f->matrix;

    for (int k = 0, end; k < a.n; k = end) {
        end = k + (f->ipiv[k] < 0 ? 2 : 1);
        swap(x, end - 1, abs(f->ipiv[k]) - 1);
        for (int j = k; j < end; j++)
            x[j] += dot(at(a, end, j), x + end, a.n - end);
        for (int i = k; i < end; i++)
            for (int j = k; j < end; j++)
                y[i] += *at(a, most(i, j), least(i, j)) * x[j];
    }
    for (int end = a.n, k; end > 0; end = k) {
        k = end - (f->ipiv[end - 1] < 0 ? 2 : 1);
        for (int j = k; j < end; j++)
            add_multiple(y + end, y[j], at(a, end, j), a.n - end);
        swap(y, end - 1, abs(f->ipiv[k]) - 1);
    }
}

double ldl_residual(Dense a, Dense factors, const int *ipiv)
{
    for (int k = 0, end; k < a.n; k = end) {
        end = k + (ipiv[k] < 0 ? 2 : 1);
        if (abs(ipiv[k]) < end || abs(ipiv[k]) > a.n || ipiv[end - 1] != ipiv[k])
            return INFINITY;
    }
    return probe(a, &(Factors){factors, .ipiv = ipiv}, multiply_ldl, false);
}

double solution_residual(Dense a, Dense x, Dense b)
{
    const double norm = frobenius_norm(a);
    const Dense r = zeros(a.m, 1), normal = zeros(a.n, 1);
    double error = 0;

    for (int j = 0; j < b.n; j++) {
        memcpy(r.data, at(b, 0, j), stored_bytes(r));
        const double size = norm * frobenius_norm((Dense){a.n, 1, a.n, at(x, 0, j)}) + frobenius_norm(r);
        add_product(r.data, -1, a, at(x, 0, j));
        for (int i = 0; i < a.m; i++)
            r.data[i] /= size;
        for (int i = 0; i < a.n; i++)
            normal.data[i] = dot(at(a, 0, i), r.data, a.m) / norm;
        error = worse(error, frobenius_norm(a.m > a.n ? normal : r));
    }
    release(r);
    release(normal);
    return error;
}
