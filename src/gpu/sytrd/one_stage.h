/* The reduction of a lower triangle straight to tridiagonal form, in LAPACK's format. */
#ifndef HOIST_ONE_STAGE_H
#define HOIST_ONE_STAGE_H

#include "contract/host_matrix.h"
#include "kernels.h"

typedef struct {
    Tridiagonal whole;
    Matrix padded;              /* a spare column, and then whole.a with the zeros that the panels need */
    Matrix taus;                /* a spare element, and then whole.tau */
    int64_t width, in_panels;   /* columns */
    Matrix vwv, work, counters; /* of the panels; each has a column of counters */
    Matrix words;               /* of the tail */
} OneStage;

/* For the first count columns by panels, or for all with the tail. */
enum { ALL_COLUMNS = -1 };
OneStage carve_one_stage(Call *call, Type type, int64_t n, int64_t count);

/* Sets up all but whole.a. */
void prepare_one_stage(Call *call, const OneStage *w);

/* What is left from column j on. */
Tridiagonal remainder_from(const OneStage *w, int64_t j);

/* Reduces the panel at column j, and returns its [V W V]. */
Matrix reduce_panel(Call *call, const OneStage *w, int64_t j);

/* A := A - [V W] [W V]^H */
void update_rest(Call *call, const OneStage *w, int64_t j, Matrix vwv);

/* All columns. If there is a problem, they go to its A as they are finished. */
void reduce_in_one_stage(Call *call, const OneStage *w, const Problem *problem);

/* To the first elements of a vector of the problem's, in the order of the lower case. */
void download_vector(Call *call, const Problem *p, Matrix from, const char *name);
void download_tridiagonal(Call *call, const Problem *p, Matrix d, Matrix e, Matrix tau);

#endif
