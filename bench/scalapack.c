/* hoist-bench-scalapack: the time of a distributed call in double precision, with or without hoist. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "scalapack/distributed.h"

static const char usage[] =
    "Usage: mpirun [hoist run] hoist-bench-scalapack LIBRARY ROWS COLS NB RUNS ROUTINE:N...\n"
    "ROUTINE is syevd, gemm, potrf or gesv. It prints each run's milliseconds, and the last one's "
    "residual.\n";

static Grid grid;
static int n, block;
static Distributed a, b, c;

#define MATRIX(x) (x).local.data, INT(1), INT(1), (x).descriptor

static double milliseconds(void)
{
    struct timespec time;

    call_own("blacs_barrier_", ARGUMENTS(&grid.context, "A"));
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static double *column_of(const Distributed *x, int j)
{
    return (double *)part(x->local, 0, j, 1, 1).data;
}

/* Symmetric. */
static void fill(Distributed *x, int seed, double shift)
{
    for (int j = 0; j < x->local.n; j++) {
        double *const column = column_of(x, j);
        const int global_j = global_column(&grid, x, j);

        for (int i = 0; i < x->local.m; i++) {
            const int global_i = global_row(&grid, x, i);
            column[i] =
                creal(random_element(DOUBLE, seed, least(global_i, global_j), most(global_i, global_j))) +
                (global_i == global_j ? shift : 0);
        }
    }
}

typedef enum { PLAIN, LOWER, LOWER_TRANSPOSED } Form;

/* Every rank has all of a vector. It frees v. */
static double *times(const Distributed *x, Form form, double *v)
{
    double *const product = allocate((size_t)n, sizeof *product);

    for (int j = 0; j < x->local.n; j++) {
        const double *const column = column_of(x, j);
        const int global_j = global_column(&grid, x, j);

        for (int i = 0; i < x->local.m; i++) {
            const int global_i = global_row(&grid, x, i);
            if (form == PLAIN || global_i >= global_j)
                product[form == LOWER_TRANSPOSED ? global_j : global_i] +=
                    column[i] * v[form == LOWER_TRANSPOSED ? global_i : global_j];
        }
    }
    call_own("dgsum2d_", ARGUMENTS(&grid.context, "A", " ", &n, INT(1), product, &n, INT(-1), INT(-1)));
    free(v);
    return product;
}

/* Times the weights, if there are any. */
static double *probe(const double *weights)
{
    double *const v = allocate((size_t)n, sizeof *v);

    for (int i = 0; i < n; i++)
        v[i] = creal(random_element(DOUBLE, 9, i, 0)) * (weights ? weights[i] : 1);
    return v;
}

/* |x - y| / |y|. It frees both. */
static double distance(double *x, double *y)
{
    const double result = distance_in((Dense){DOUBLE, n, 1, 1, n, false, (char *)x},
                                      (Dense){DOUBLE, n, 1, 1, n, false, (char *)y}, whole(n, 1));

    free(x);
    free(y);
    return result;
}

/* Each makes its input, times its call, and returns the residual. */

static double syevd(double *time)
{
    int lwork = 100 * n + 4 * (a.local.m + block) * (a.local.n + block) + 8 * block * n,
        liwork = 7 * n + 8 * grid.cols + 2, info = 0;
    double *const work = allocate((size_t)lwork, sizeof *work), *const w = allocate((size_t)n, sizeof *w);
    int *const iwork = allocate((size_t)liwork, sizeof *iwork);

    fill(&a, 1, 0);
    *time = milliseconds();
    call_interposed("pdsyevd_",
                    ARGUMENTS("V", "L", &n, MATRIX(a), w, MATRIX(c), work, &lwork, iwork, &liwork, &info));
    *time = milliseconds() - *time;
    fill(&a, 1, 0);
    const double residual =
        distance(times(&a, PLAIN, times(&c, PLAIN, probe(NULL))), times(&c, PLAIN, probe(w)));
    free(work);
    free(iwork);
    free(w);
    return residual;
}

static double gemm(double *time)
{
    fill(&a, 1, 0);
    fill(&b, 2, 0);
    *time = milliseconds();
    call_interposed("pdgemm_", ARGUMENTS("N", "N", &n, &n, &n, &(double){1}, MATRIX(a), MATRIX(b),
                                         &(double){0}, MATRIX(c)));
    *time = milliseconds() - *time;
    return distance(times(&c, PLAIN, probe(NULL)), times(&a, PLAIN, times(&b, PLAIN, probe(NULL))));
}

static double potrf(double *time)
{
    fill(&a, 1, 2 * sqrt(n));
    double *const exact = times(&a, PLAIN, probe(NULL));
    *time = milliseconds();
    call_interposed("pdpotrf_", ARGUMENTS("L", &n, MATRIX(a), INT(0)));
    *time = milliseconds() - *time;
    return distance(times(&a, LOWER, times(&a, LOWER_TRANSPOSED, probe(NULL))), exact);
}

/* With one right-hand side, which is A's first column. */
static double gesv(double *time)
{
    int *const ipiv = allocate((size_t)n + (size_t)block, sizeof *ipiv);
    double *const first = allocate((size_t)n, sizeof *first), *const exact =
                                                                  allocate((size_t)n, sizeof *exact);

    first[0] = exact[0] = 1;
    fill(&a, 1, 0);
    fill(&b, 1, 0);
    *time = milliseconds();
    call_interposed("pdgesv_", ARGUMENTS(&n, INT(1), MATRIX(a), ipiv, MATRIX(b), INT(0)));
    *time = milliseconds() - *time;
    fill(&a, 1, 0);
    free(ipiv);
    return distance(times(&a, PLAIN, times(&b, PLAIN, first)), times(&a, PLAIN, exact));
}

static bool measure(const char *row, int runs)
{
    static const struct {
        const char *name;
        double (*run)(double *time);
    } routines[] = {{"syevd:", syevd}, {"gemm:", gemm}, {"potrf:", potrf}, {"gesv:", gesv}, {NULL, NULL}};
    const bool prints = grid.row == 0 && grid.col == 0;
    double residual = NAN, time = 0;
    int i = 0;

    while (routines[i].name && strncmp(row, routines[i].name, strlen(routines[i].name)) != 0)
        i++;
    n = routines[i].name ? (int)strtol(row + strlen(routines[i].name), NULL, 10) : 0;
    if (n < 1) {
        fputs(prints ? usage : "", stderr);
        return false;
    }
    Distributed *const matrices[] = {&a, &b, &c};
    for (int m = 0; m < 3; m++)
        *matrices[m] = new_distributed(&grid, DOUBLE, n, n, block, 0, 0);
    for (int run = 0; run < runs; run++) {
        residual = routines[i].run(&time);
        if (prints)
            printf("%s%s %.1f", run == 0 ? "pd" : "", run == 0 ? row : "", time);
    }
    const bool passes = residual <= 30 * n * epsilon(DOUBLE);
    if (prints)
        printf(" | %.1e%s\n", residual, passes ? "" : " FAILS");
    fflush(stdout);
    for (int m = 0; m < 3; m++)
        free(matrices[m]->local.data);
    return passes;
}

int main(int argc, char **argv)
{
    int numbers[4] = {0};
    bool passes = true;

    for (int i = 0; i < 4; i++) {
        numbers[i] = argc > 6 ? (int)strtol(argv[2 + i], NULL, 10) : 0;
        if (numbers[i] < 1) {
            fputs(usage, stderr);
            return EXIT_FAILURE;
        }
    }
    grid = open_grids(argv[1], numbers[0], numbers[1]);
    block = numbers[2];
    for (int i = 6; i < argc && grid.row >= 0; i++)
        passes &= measure(argv[i], numbers[3]);
    close_grids();
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
