/* One row of the benchmark: its input, and the arrays that each library computes in. */
#ifndef HOIST_BENCH_CASE_H
#define HOIST_BENCH_CASE_H

#include "support/dense.h"

typedef enum { SYTRD, GEQRF, SYTRF, GELS, ROUTINES } Routine;

typedef struct {
    Routine routine;
    int m, n;
} Row;

typedef struct {
    Row row;
    bool upper;
    Dense input, right_side; /* gels has one right-hand side, and the others none */
    Dense a, b, d, e, tau;
    int *ipiv;
} Case;

Case new_case(Row row, bool upper);
void release_case(Case *c);

/* Copies the input to a and b. */
void reset_case(Case *c);

/* The relative backward error of the result. It may spoil the result. */
double residual_of(Case *c);

/* Milliseconds of one run: the whole of it, and the part with the data on the card. */
typedef struct {
    double host, resident;
} Times;

typedef Times Runner(Case *c);

/* Through the Fortran symbols, and through cuSOLVER. */
Runner run_lapack, run_cusolver;

void print_cuda_versions(void);
double milliseconds(void);

#endif
