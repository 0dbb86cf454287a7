/* A Q that is given by its reflectors on the device, as a QR factorization leaves them. */
#ifndef HOIST_FACTORED_Q_H
#define HOIST_FACTORED_Q_H

#include "reflectors.h"

/* The columns of C are independent, so they go in runs: one is multiplied while others are on their way. */
enum { MOST_RUNS = 32 };

typedef struct {
    Matrix v, tau;  /* v is padded */
    Matrix gram, t; /* a block for each panel */
    Matrix exponents;
    ReflectorWork work;
    int64_t run;     /* the most columns in one product */
    int64_t earlier; /* the reflectors before these, if they are part of a larger Q */
} FactoredQ;

/* For k reflectors, and n columns of C in all. */
int64_t product_panel_width(int64_t k, int64_t n);
FactoredQ carve_factored_q(Call *call, Matrix v, Matrix tau, int64_t n);

/* With panels of a given width, and up to run columns in a product. */
FactoredQ carve_factored_q_as(Call *call, Matrix v, Matrix tau, int64_t width, int64_t run);

/* The columns of the run of c from j on, where each run goes back while the next is multiplied. Nothing hides
 * the last one's way, so that is halved. */
Matrix run_of(const FactoredQ *q, Matrix c, int64_t j);

/* For a C that must keep the digits that it keeps in LAPACK. v needs only the first GRADING_SAMPLE of k
 * reflectors, which show whether the rows are graded. It comes before form_factors. */
void narrow_for_accuracy(Call *call, FactoredQ *q, int64_t k);

/* It comes before any product, and overwrites v from its diagonal up. */
void form_factors(Call *call, const FactoredQ *q);

/* The same for some whole panels. */
void form_some_factors(Call *call, const FactoredQ *q, Range reflectors);

/* c := op(Q) c, for a padded c, a run at a time. */
void multiply_by_q(Call *call, const FactoredQ *q, Op op, Matrix c);

/* The same for one run, which holds the columns of the identity from first on. */
void generate_q(Call *call, const FactoredQ *q, int64_t first, Matrix c);

#endif
