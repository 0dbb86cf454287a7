/* A = U S V^H on the device. A wide matrix arrives as its adjoint, so U is on the LEFT and has the longer
 * columns. */
#ifndef HOIST_DECOMPOSITION_H
#define HOIST_DECOMPOSITION_H

#include "gpu/gebrd/bidiagonalization.h"
#include "gpu/runtime/driver.h"
#include "gpu/syev/divide.h"
#include "singular_values.h"

typedef struct {
    HostMatrix a;
    int64_t columns[2]; /* of U and V */
    int64_t nrhs;       /* of a B that Q^H multiplies along with A */
    bool qr_first;      /* A = Q R, and R is decomposed */
    bool of_adjoint;    /* that goes by way of R^H */
    bool leaves_q_out;  /* so U is that of R */
    bool left_leads;    /* U's signs are chosen, and V's follow */
    bool is_sure;       /* that all those columns will be formed */
    bool in_two_stages;
    int64_t height; /* the rows on the device at a time */
} SvdShape;

/* It is the workspace of a driver, or begins that. */
typedef struct {
    SvdShape shape;
    Qr qr;
    FactoredQ q;
    Bidiagonalization core;
    SingularValues values;
    Division division;
    Matrix z[2]; /* U and V */
    Matrix exponents, row_exponents;
} Decomposition;

/* For a driver's plan, once it has set the shape up to is_sure. The last takes as many rows at a time as
 * fit, unless Q is needed. */
bool plan_two_stages(Call *call, SvdShape *shape);
bool plan_row_blocks(Call *call, const Problem *p, void (*carve)(Call *, const Problem *, void *),
                     Decomposition *w);

void carve_decomposition(Call *call, const Problem *p, void *workspace);

/* Uploads A, and reduces it to bidiagonal form after dividing it by a unit. b becomes Q^H b, if the shape has
 * one. Unless U is sure to be formed, R stays in qr.a until then. False if two stages would lose digits that
 * LAPACK keeps. */
bool load_and_reduce(Call *call, const Decomposition *w, Matrix b, double *unit);

/* z := so many of the wanted vectors of each side, and beyond those any that complete U. A side goes to its
 * host unless that is empty. */
void find_vectors(Call *call, const Decomposition *w, Range wanted, const int64_t counts[2],
                  const HostMatrix hosts[2]);

#endif
