/* hoist-bench-scalapack: the time of a distributed call in double precision, with or without hoist. */
#include "scalapack.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: mpirun [hoist run] hoist-bench-scalapack LIBRARY ROWS COLS NB RUNS ROUTINE:N...\n"
    "ROUTINE is a name such as syevd, or all. It prints each run's milliseconds, and the last one's "
    "residual.\n";

static Arrays new_arrays(const Grid *grid, int n, int block)
{
    const size_t length = (size_t)n + (size_t)block + 2 * (size_t)grid->rows * (size_t)grid->cols;
    const int lwork = 6 * (n / grid->rows + block) * (n / grid->cols + block) + (8 * block + 400) * (n + 64),
              liwork = 14 * (int)length;

    return (Arrays){*grid,
                    n,
                    lwork,
                    liwork,
                    new_distributed(grid, DOUBLE, n, n, block, 0, 0),
                    new_distributed(grid, DOUBLE, n, n, block, 0, 0),
                    new_distributed(grid, DOUBLE, n, n, block, 0, 0),
                    allocate(length, sizeof(double)),
                    allocate(length, sizeof(double)),
                    allocate(length, sizeof(double)),
                    allocate((size_t)lwork, sizeof(double)),
                    allocate(length, sizeof(int)),
                    allocate((size_t)liwork, sizeof(int)),
                    allocate(length, sizeof(int)),
                    0};
}

static void free_arrays(const Arrays *x)
{
    void *const all[] = {x->a.local.data, x->b.local.data, x->c.local.data, x->w,     x->e,
                         x->tau,          x->work,         x->ipiv,         x->iwork, x->iclustr};

    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
}

static bool is_first(const Grid *grid)
{
    return grid->row == 0 && grid->col == 0;
}

static bool measure(const Row *row, Arrays x, int runs)
{
    double residual = NAN;

    if (is_first(&x.grid))
        printf("pd%s:%d", row->name, x.n);
    for (int run = 0; run < runs; run++) {
        residual = row->run(&x);
        if (is_first(&x.grid))
            printf(" %.1f", x.milliseconds);
    }
    const bool passes = residual <= 30 * x.n * epsilon(DOUBLE);
    if (is_first(&x.grid))
        printf(" | %.1e%s\n", residual, passes ? "" : " FAILS");
    fflush(stdout);
    free_arrays(&x);
    return passes;
}

static int number_in(const char *text)
{
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static bool measure_named(const Grid *grid, char *word, int block, int runs)
{
    const char *const name = strsep(&word, ":");
    const int n = number_in(word);
    bool passes = true, is_known = false;

    for (const Row *row = rows; row->name && n > 0; row++)
        if (strcmp(name, row->name) == 0 || strcmp(name, "all") == 0) {
            passes &= measure(row, new_arrays(grid, n, block), runs);
            is_known = true;
        }
    if (!is_known && is_first(grid))
        fputs(usage, stderr);
    return passes && is_known;
}

int main(int argc, char **argv)
{
    bool passes = true;

    if (argc < 7 || number_in(argv[2]) < 1 || number_in(argv[3]) < 1 || number_in(argv[4]) < 1 ||
        number_in(argv[5]) < 1) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    const Grid grid = open_grids(argv[1], number_in(argv[2]), number_in(argv[3]));
    if (grid.row < 0 && grid.number == 0) {
        fputs("hoist-bench-scalapack: the job has fewer ranks than the grid\n", stderr);
        passes = false;
    }
    for (int i = 6; i < argc && grid.row >= 0; i++)
        passes &= measure_named(&grid, argv[i], number_in(argv[4]), number_in(argv[5]));
    close_grids();
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
