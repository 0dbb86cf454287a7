#include "products.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double worse(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

void copy_vector(Number *to, const Number *from, int count)
{
    memcpy(to, from, sizeof *to * (size_t)count);
}

Number *new_vector(int count)
{
    return allocate((size_t)count, sizeof(Number));
}

double vector_norm(Number *x, int count)
{
    return norm_in(as_dense(x, count), whole(count, 1));
}

double triangle_norm(Dense a)
{
    double norm = norm_in(a, band(a.n, a.n, 1, FAR));
    for (int i = 0; i < a.n; i++)
        norm = hypot(norm, creal(get(a, i, i)));
    return norm;
}

/* In real arithmetic, which spares each product C's check for NaN. */
static Number short_dot(const Number *x, const Number *y, Rows rows, bool conjugate)
{
    double rr = 0, ii = 0, ri = 0, ir = 0;
    for (int i = rows.first; i < rows.end; i++) {
        rr += creal(x[i]) * creal(y[i]);
        ri += creal(x[i]) * cimag(y[i]);
        ir += cimag(x[i]) * creal(y[i]);
        ii += cimag(x[i]) * cimag(y[i]);
    }
    return conjugate ? complex_number(rr + ii, ri - ir) : complex_number(rr - ii, ri + ir);
}

/* In runs. The terms of a long sum may be so alike that their rounding errors all have one sign. */
static Number dot(const Number *x, const Number *y, Rows rows, bool conjugate)
{
    enum { RUN = 256 };
    Number sum = 0;

    for (int i = rows.first; i < rows.end; i += RUN)
        sum += short_dot(x, y, (Rows){i, least(i + RUN, rows.end)}, conjugate);
    return sum;
}

static void add_multiple(Number *y, Number factor, const Number *x, Rows rows)
{
    const Number turned = complex_number(-cimag(factor), creal(factor));
    for (int i = rows.first; i < rows.end; i++)
        y[i] += factor * creal(x[i]) + turned * cimag(x[i]);
}

static Number *column_for(Dense a)
{
    return allocate((size_t)a.m, sizeof(Number));
}

void add_product(Number *y, Dense a, Region region, const Number *x)
{
    Number *column = column_for(a);
    for (int j = 0; j < region.n; j++) {
        get_column(a, j, rows_in(region, j), column);
        add_multiple(y, x[j], column, rows_in(region, j));
    }
    free(column);
}

void add_adjoint_product(Number *y, Dense a, Region region, const Number *x)
{
    Number *column = column_for(a);
    for (int j = 0; j < region.n; j++) {
        get_column(a, j, rows_in(region, j), column);
        y[j] += dot(column, x, rows_in(region, j), true);
    }
    free(column);
}

void add_symmetric_product(Number *y, Dense a, bool hermitian, const Number *x)
{
    Number *column = column_for(a);
    for (int j = 0; j < a.n; j++) {
        const Rows below = {j + 1, a.m};
        get_column(a, j, (Rows){j, a.m}, column);
        y[j] += (hermitian ? creal(column[j]) : column[j]) * x[j] + dot(column, x, below, hermitian);
        add_multiple(y, x[j], column, below);
    }
    free(column);
}

/* I - tau v v^H is unitary if |tau|^2 v^H v = 2 Re tau. */
double apply_q(Dense v, Dense tau, bool adjoint, Number *x)
{
    Number *column = column_for(v);
    double error = 0;

    for (int step = 0; step < tau.m; step++) {
        const int j = adjoint ? step : tau.m - 1 - step;
        const Rows rows = {j, v.m};
        const Number t = adjoint ? conj(get(tau, j, 0)) : get(tau, j, 0);
        get_column(v, j, (Rows){j + 1, v.m}, column);
        column[j] = 1;
        add_multiple(x, -t * dot(column, x, rows, true), column, rows);
        error = worse(error, fabs(creal(t * conj(t) * dot(column, column, rows, true) - 2 * t)));
    }
    free(column);
    return error;
}

void apply_pentagonal_q(Dense v, Region pentagon, Dense t, bool adjoint, Number *x)
{
    const int blocks = (v.n + t.m - 1) / t.m;

    for (int step = 0; step < blocks; step++) {
        const int j = (adjoint ? step : blocks - 1 - step) * t.m, b = least(t.m, v.n - j);
        const Dense panel = part(v, 0, j, v.m, b);
        const Region rows = band(v.m, b, -FAR, pentagon.highest + j);
        Number *sums = allocate(2 * (size_t)b, sizeof *sums), *weights = sums + b;

        add_multiple(sums, 1, x + j, (Rows){0, b});
        add_adjoint_product(sums, panel, rows, x + v.n);
        multiply_by(as_dense(sums, b), -1);
        (adjoint ? add_adjoint_product : add_product)(weights, part(t, 0, j, b, b), band(b, b, -FAR, 0),
                                                      sums);
        add_multiple(x + j, 1, weights, (Rows){0, b});
        add_product(x + v.n, panel, rows, weights);
        free(sums);
    }
}

Dense with_trans(char trans, Dense a)
{
    a.conjugated ^= toupper(trans) == 'T';
    return adjoint_if(toupper(trans) != 'N', a);
}

void add_op_product(Number *y, char trans, Dense a, Region region, bool is_unit, const Number *x)
{
    a.conjugated ^= toupper(trans) == 'T';
    (toupper(trans) == 'N' ? add_product : add_adjoint_product)(y, a, region, x);
    for (int i = 0; i < a.n && is_unit; i++)
        y[i] += x[i];
}

void apply_lower(Dense l, bool adjoint, bool inverse, Number *x)
{
    Number *column = column_for(l);

    for (int step = 0; step < l.n; step++) {
        const int j = adjoint != inverse ? step : l.n - 1 - step;
        const Rows below = {j + 1, l.m};
        get_column(l, j, (Rows){j, l.m}, column);
        const Number diagonal = adjoint ? conj(column[j]) : column[j],
                     sum = adjoint ? dot(column, x, below, true) : 0;
        const Number result = inverse ? (x[j] - sum) / diagonal : x[j] * diagonal + sum;
        if (!adjoint)
            add_multiple(x, inverse ? -result : x[j], column, below);
        x[j] = result;
    }
    free(column);
}

static void swap(Number *x, int i, int j)
{
    const Number kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

/* L = P_1 L_1 P_2 L_2 ..., where each L_k is the identity but for the columns of one pivot. */
void multiply_ldl(Number *y, Dense factors, const int *ipiv, bool hermitian, Number *x)
{
    const int n = factors.n;
    Number *column = column_for(factors);

    for (int k = 0, end; k < n; k = end) {
        end = k + (ipiv[k] < 0 ? 2 : 1);
        swap(x, end - 1, abs(ipiv[k]) - 1);
        for (int j = k; j < end; j++) {
            get_column(factors, j, (Rows){end, n}, column);
            x[j] += dot(column, x, (Rows){end, n}, hermitian);
        }
        add_symmetric_product(y + k, part(factors, k, k, end - k, end - k), hermitian, x + k);
    }
    for (int end = n, k; end > 0; end = k) {
        k = end - (ipiv[end - 1] < 0 ? 2 : 1);
        for (int j = k; j < end; j++) {
            get_column(factors, j, (Rows){end, n}, column);
            add_multiple(y, y[j], column, (Rows){end, n});
        }
        swap(y, end - 1, abs(ipiv[k]) - 1);
    }
    free(column);
}

double distance_between(Number *x, Number *y, int n)
{
    for (int i = 0; i < n; i++)
        x[i] -= y[i];
    const double distance = vector_norm(x, n);
    free(x);
    free(y);
    return distance;
}
