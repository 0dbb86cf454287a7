/* Each residual compares both sides of an equation, times a random vector that every rank has. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "scalapack.h"

#define MATRIX(m) x->m.local.data, INT(1), INT(1), x->m.descriptor
#define WORK x->work, &x->lwork
#define IWORK x->iwork, &x->liwork
#define REAL(value) (&(double){value})
#define INFO INT(0)

static double milliseconds(Arrays *x)
{
    struct timespec time;

    call_own("blacs_barrier_", ARGUMENTS(&x->grid.context, "A"));
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static void timed(Arrays *x, const char *name, void *const *arguments)
{
    const double start = milliseconds(x);

    call_interposed(name, arguments);
    x->milliseconds = milliseconds(x) - start;
}

static double *column_of(const Distributed *m, int j)
{
    return (double *)part(m->local, 0, j, 1, 1).data;
}

/* Two symmetric matrices. */
typedef enum { RANDOM, DEFINITE } Input;

static void fill(const Arrays *x, const Distributed *m, Input input)
{
    const double shift = input == DEFINITE ? 2 * sqrt(x->n) : 0;

    for (int j = 0; j < m->local.n; j++) {
        double *const column = column_of(m, j);
        const int col = global_column(&x->grid, m, j);

        for (int i = 0; i < m->local.m; i++) {
            const int row = global_row(&x->grid, m, i);
            column[i] = creal(random_element(DOUBLE, (int)input, least(row, col), most(row, col))) +
                        (row == col ? shift : 0);
        }
    }
}

static double *new_vector(const Arrays *x)
{
    return allocate((size_t)x->n, sizeof(double));
}

static void sum_over_grid(Arrays *x, double *v, int count)
{
    call_own("dgsum2d_", ARGUMENTS(&x->grid.context, "A", " ", &count, INT(1), v, &count, INT(-1), INT(-1)));
}

/* What of a matrix is read. A symmetric one is stored in its lower triangle. */
typedef enum { WHOLE, UPPER, LOWER, LOWER_TRANSPOSED, SYMMETRIC } Form;

/* It frees v. */
static double *times(Arrays *x, const Distributed *m, Form form, double *v)
{
    double *const product = new_vector(x);

    for (int j = 0; j < m->local.n; j++) {
        const double *const column = column_of(m, j);
        const int col = global_column(&x->grid, m, j);

        for (int i = 0; i < m->local.m; i++) {
            const int row = global_row(&x->grid, m, i);

            if (form == WHOLE || (form == UPPER ? row <= col : form != LOWER_TRANSPOSED && row >= col))
                product[row] += column[i] * v[col];
            if (form == LOWER_TRANSPOSED ? row >= col : form == SYMMETRIC && row > col)
                product[col] += column[i] * v[row];
        }
    }
    sum_over_grid(x, product, x->n);
    free(v);
    return product;
}

/* It makes the input again in A. */
static double *input_times(Arrays *x, Input input, Form form, double *v)
{
    fill(x, &x->a, input);
    return times(x, &x->a, form, v);
}

static double *probe(const Arrays *x)
{
    double *const v = new_vector(x);

    for (int i = 0; i < x->n; i++)
        v[i] = creal(random_element(DOUBLE, 9, i, 0));
    return v;
}

static double *values_times(const Arrays *x, double *v)
{
    for (int i = 0; i < x->n; i++)
        v[i] *= x->w[i];
    return v;
}

static Dense as_column(const Arrays *x, double *v)
{
    return (Dense){DOUBLE, x->n, 1, 1, x->n, false, (char *)v};
}

/* |u - v| / |v|. It frees both. */
static double distance(const Arrays *x, double *u, double *v)
{
    const double result = distance_in(as_column(x, u), as_column(x, v), whole(x->n, 1));

    free(u);
    free(v);
    return result;
}

/* It frees v. */
static double length(const Arrays *x, double *v)
{
    const double result = norm_in(as_column(x, v), whole(x->n, 1));

    free(v);
    return result;
}

/* A Z = B Z W, with Z in C. */
static double eigenpairs_residual(Arrays *x, bool has_b)
{
    double *const left = input_times(x, RANDOM, WHOLE, times(x, &x->c, WHOLE, probe(x)));
    double *const right = times(x, &x->c, WHOLE, values_times(x, probe(x)));

    return distance(x, left, has_b ? input_times(x, DEFINITE, WHOLE, right) : right);
}

#define NO_BOUNDS REAL(0), REAL(0), INT(0), INT(0)
#define EXPERT                                                                                               \
    NO_BOUNDS, REAL(0), INT(0), INT(0), x->w, REAL(-1), MATRIX(c), WORK, IWORK, x->ipiv, x->iclustr, x->e,   \
        INFO

static double syev(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdsyev_", ARGUMENTS("V", "L", &x->n, MATRIX(a), x->w, MATRIX(c), WORK, INFO));
    return eigenpairs_residual(x, false);
}

static double syevd(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdsyevd_", ARGUMENTS("V", "L", &x->n, MATRIX(a), x->w, MATRIX(c), WORK, IWORK, INFO));
    return eigenpairs_residual(x, false);
}

static double syevx(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdsyevx_", ARGUMENTS("V", "A", "L", &x->n, MATRIX(a), EXPERT));
    return eigenpairs_residual(x, false);
}

static double syevr(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdsyevr_",
          ARGUMENTS("V", "A", "L", &x->n, MATRIX(a), NO_BOUNDS, INT(0), INT(0), x->w, MATRIX(c), WORK, IWORK,
                    INFO));
    return eigenpairs_residual(x, false);
}

static double sygvx(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    fill(x, &x->b, DEFINITE);
    timed(x, "pdsygvx_", ARGUMENTS(INT(1), "V", "A", "L", &x->n, MATRIX(a), MATRIX(b), EXPERT));
    return eigenpairs_residual(x, true);
}

/* L C L^T = A */
static double standard_form(Arrays *x, const char *name, void *const *arguments)
{
    fill(x, &x->c, RANDOM);
    fill(x, &x->b, DEFINITE);
    timed(x, name, arguments);
    double *const found =
        times(x, &x->b, LOWER, times(x, &x->c, SYMMETRIC, times(x, &x->b, LOWER_TRANSPOSED, probe(x))));
    return distance(x, found, input_times(x, RANDOM, WHOLE, probe(x)));
}

static double sygst(Arrays *x)
{
    return standard_form(x, "pdsygst_", ARGUMENTS(INT(1), "L", &x->n, MATRIX(c), MATRIX(b), REAL(0), INFO));
}

static double syngst(Arrays *x)
{
    return standard_form(x, "pdsyngst_",
                         ARGUMENTS(INT(1), "L", &x->n, MATRIX(c), MATRIX(b), REAL(0), WORK, INFO));
}

/* T has the Frobenius norm of A. */
static double sytrd(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    double squares[2] = {pow(norm_in(x->a.local, whole(x->a.local.m, x->a.local.n)), 2), 0};

    timed(x, "pdsytrd_", ARGUMENTS("L", &x->n, MATRIX(a), x->w, x->e, x->tau, WORK, INFO));
    for (int j = 0; j < x->a.local.n && x->grid.row == 0; j++)
        squares[1] +=
            x->w[j] * x->w[j] + (global_column(&x->grid, &x->a, j) < x->n - 1 ? 2 * x->e[j] * x->e[j] : 0);
    sum_over_grid(x, squares, 2);
    return fabs(sqrt(squares[1] / squares[0]) - 1);
}

/* |R v| = |A v| */
static double geqrf(Arrays *x)
{
    fill(x, &x->c, RANDOM);
    timed(x, "pdgeqrf_", ARGUMENTS(&x->n, &x->n, MATRIX(c), x->tau, WORK, INFO));
    const double found = length(x, times(x, &x->c, UPPER, probe(x)));
    return fabs(found / length(x, input_times(x, RANDOM, WHOLE, probe(x))) - 1);
}

static double gesvd(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdgesvd_",
          ARGUMENTS("V", "V", &x->n, &x->n, MATRIX(a), x->w, MATRIX(b), MATRIX(c), WORK, INFO));
    double *const found = times(x, &x->b, WHOLE, values_times(x, times(x, &x->c, WHOLE, probe(x))));
    return distance(x, found, input_times(x, RANDOM, WHOLE, probe(x)));
}

static double potrf(Arrays *x)
{
    fill(x, &x->c, DEFINITE);
    timed(x, "pdpotrf_", ARGUMENTS("L", &x->n, MATRIX(c), INFO));
    double *const found = times(x, &x->c, LOWER, times(x, &x->c, LOWER_TRANSPOSED, probe(x)));
    return distance(x, found, input_times(x, DEFINITE, WHOLE, probe(x)));
}

/* The solvers have one right-hand side, which has nothing to do with A. */

static void fill_system(const Arrays *x)
{
    fill(x, &x->a, RANDOM);
    fill(x, &x->b, DEFINITE);
}

static double *first_unit_vector(const Arrays *x)
{
    double *const v = new_vector(x);

    v[0] = 1;
    return v;
}

/* |A x - b| / (|A| |x|), with the norm that A has for a random vector. */
static double solution_residual(Arrays *x)
{
    const double of_a = length(x, input_times(x, RANDOM, WHOLE, probe(x))) / length(x, probe(x));
    const double of_x = length(x, times(x, &x->b, WHOLE, first_unit_vector(x)));
    const double of_b = length(x, input_times(x, DEFINITE, WHOLE, first_unit_vector(x)));
    double *const found = input_times(x, RANDOM, WHOLE, times(x, &x->b, WHOLE, first_unit_vector(x)));

    return distance(x, found, input_times(x, DEFINITE, WHOLE, first_unit_vector(x))) * of_b / (of_a * of_x);
}

static double gels(Arrays *x)
{
    fill_system(x);
    timed(x, "pdgels_", ARGUMENTS("N", &x->n, &x->n, INT(1), MATRIX(a), MATRIX(b), WORK, INFO));
    return solution_residual(x);
}

static double gesv(Arrays *x)
{
    fill_system(x);
    timed(x, "pdgesv_", ARGUMENTS(&x->n, INT(1), MATRIX(a), x->ipiv, MATRIX(b), INFO));
    return solution_residual(x);
}

static double getrf(Arrays *x)
{
    fill_system(x);
    timed(x, "pdgetrf_", ARGUMENTS(&x->n, &x->n, MATRIX(a), x->ipiv, INFO));
    call_interposed("pdgetrs_", ARGUMENTS("N", &x->n, INT(1), MATRIX(a), x->ipiv, MATRIX(b), INFO));
    return solution_residual(x);
}

/* These solve for all of a random B. */

static double solutions_residual(Arrays *x, Form form)
{
    double *const found = input_times(x, DEFINITE, form, times(x, &x->b, WHOLE, probe(x)));
    return distance(x, found, input_times(x, RANDOM, WHOLE, probe(x)));
}

static void fill_operands(const Arrays *x)
{
    fill(x, &x->a, DEFINITE);
    fill(x, &x->b, RANDOM);
}

static double potrs(Arrays *x)
{
    fill_operands(x);
    call_interposed("pdpotrf_", ARGUMENTS("L", &x->n, MATRIX(a), INFO));
    timed(x, "pdpotrs_", ARGUMENTS("L", &x->n, &x->n, MATRIX(a), MATRIX(b), INFO));
    return solutions_residual(x, WHOLE);
}

static double getrs(Arrays *x)
{
    fill_operands(x);
    call_interposed("pdgetrf_", ARGUMENTS(&x->n, &x->n, MATRIX(a), x->ipiv, INFO));
    timed(x, "pdgetrs_", ARGUMENTS("N", &x->n, &x->n, MATRIX(a), x->ipiv, MATRIX(b), INFO));
    return solutions_residual(x, WHOLE);
}

static double trsm(Arrays *x)
{
    fill_operands(x);
    timed(x, "pdtrsm_", ARGUMENTS("L", "L", "N", "N", &x->n, &x->n, REAL(1), MATRIX(a), MATRIX(b)));
    return solutions_residual(x, LOWER);
}

/* The inverse is in C. */
static double inverse_residual(Arrays *x, Form form)
{
    return distance(x, input_times(x, DEFINITE, form, times(x, &x->c, form, probe(x))), probe(x));
}

static double potri(Arrays *x)
{
    fill(x, &x->c, DEFINITE);
    call_interposed("pdpotrf_", ARGUMENTS("L", &x->n, MATRIX(c), INFO));
    timed(x, "pdpotri_", ARGUMENTS("L", &x->n, MATRIX(c), INFO));
    return inverse_residual(x, SYMMETRIC);
}

static double trtri(Arrays *x)
{
    fill(x, &x->c, DEFINITE);
    timed(x, "pdtrtri_", ARGUMENTS("L", "N", &x->n, MATRIX(c), INFO));
    return inverse_residual(x, LOWER);
}

static double getri(Arrays *x)
{
    fill(x, &x->c, DEFINITE);
    call_interposed("pdgetrf_", ARGUMENTS(&x->n, &x->n, MATRIX(c), x->ipiv, INFO));
    timed(x, "pdgetri_", ARGUMENTS(&x->n, MATRIX(c), x->ipiv, WORK, IWORK, INFO));
    return inverse_residual(x, WHOLE);
}

static double gemm(Arrays *x)
{
    fill_operands(x);
    timed(x, "pdgemm_",
          ARGUMENTS("N", "N", &x->n, &x->n, &x->n, REAL(1), MATRIX(a), MATRIX(b), REAL(0), MATRIX(c)));
    double *const found = times(x, &x->c, WHOLE, probe(x));
    return distance(x, found, times(x, &x->a, WHOLE, times(x, &x->b, WHOLE, probe(x))));
}

static double syrk(Arrays *x)
{
    fill(x, &x->a, RANDOM);
    timed(x, "pdsyrk_", ARGUMENTS("L", "N", &x->n, &x->n, REAL(1), MATRIX(a), REAL(0), MATRIX(c)));
    double *const found = times(x, &x->c, SYMMETRIC, probe(x));
    return distance(x, found, times(x, &x->a, WHOLE, times(x, &x->a, WHOLE, probe(x))));
}

static double trmm(Arrays *x)
{
    fill_operands(x);
    double *const exact = times(x, &x->a, LOWER, times(x, &x->b, WHOLE, probe(x)));
    timed(x, "pdtrmm_", ARGUMENTS("L", "L", "N", "N", &x->n, &x->n, REAL(1), MATRIX(a), MATRIX(b)));
    return distance(x, times(x, &x->b, WHOLE, probe(x)), exact);
}

#define ROW(name) {#name, name}

const Row rows[] = {ROW(syev),   ROW(syevd), ROW(syevx), ROW(syevr), ROW(sygvx), ROW(sygst),
                    ROW(syngst), ROW(sytrd), ROW(geqrf), ROW(gels),  ROW(gesvd), ROW(potrf),
                    ROW(potrs),  ROW(potri), ROW(trtri), ROW(getrf), ROW(getrs), ROW(getri),
                    ROW(gesv),   ROW(gemm),  ROW(syrk),  ROW(trmm),  ROW(trsm),  {NULL, NULL}};
