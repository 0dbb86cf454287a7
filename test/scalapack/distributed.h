/* Grids and block-cyclic matrices of a ScaLAPACK that is opened at run time, so one program serves any MPI.
 */
#ifndef HOIST_TEST_DISTRIBUTED_H
#define HOIST_TEST_DISTRIBUTED_H

#include "support/dense.h"

typedef struct {
    int context, rows, cols, row, col; /* the last two are -1 on a rank that is in no grid */
    int number;                        /* among the job's grids */
} Grid;

/* Starts MPI, and makes as many grids of consecutive ranks as fit, each by columns. */
Grid open_grids(const char *library, int rows, int cols);
void close_grids(void);

/* Calls ScaLAPACK's or BLACS's own routine of that name, with the arguments up to a NULL. */
void call_own(const char *name, void *const *arguments);

/* The same, but hoist's if that is loaded. */
void call_interposed(const char *name, void *const *arguments);

#define ARGUMENTS(...) ((void *const[]){__VA_ARGS__, NULL})
#define INT(value) (&(int){value})

typedef struct {
    Dense local;
    int descriptor[9];
} Distributed;

/* Its first block is on this row and column of the grid. It has a spare row, and NaNs. */
Distributed new_distributed(const Grid *grid, Precision precision, int m, int n, int block, int source_row,
                            int source_col);

/* The global indices of local ones, from 0. */
int global_row(const Grid *grid, const Distributed *a, int i),
    global_column(const Grid *grid, const Distributed *a, int j);

/* An element of a pseudo-random matrix. */
Number random_element(Precision precision, int seed, int i, int j);

#endif
