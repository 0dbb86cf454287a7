/* The rows of hoist-bench-scalapack. */
#ifndef HOIST_BENCH_SCALAPACK_H
#define HOIST_BENCH_SCALAPACK_H

#include "scalapack/distributed.h"

/* A row's square matrices, and arrays that are ample for any routine. */
typedef struct {
    Grid grid;
    int n, lwork, liwork;
    Distributed a, b, c;
    double *w, *e, *tau, *work;
    int *ipiv, *iwork, *iclustr;
    double milliseconds; /* of the last timed call */
} Arrays;

/* It makes its input, times its call, and returns a residual. */
typedef struct {
    const char *name;
    double (*run)(Arrays *x);
} Row;

/* The last has no name. */
extern const Row rows[];

#endif
