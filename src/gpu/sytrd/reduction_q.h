/* Products with the Q of a reduction. In two stages it is Q1 Q2, where Q1 leads to a band and Q2 is the
 * chase's.
 *
 * The chase leaves much of the card idle, so Q may be formed meanwhile. A product with it is then one gemm.
 */
#ifndef HOIST_REDUCTION_Q_H
#define HOIST_REDUCTION_Q_H

#include "gpu/qr/factored_q.h"
#include "kernels.h"

typedef struct {
    FactoredQ first; /* Q1, which is the identity in any rows that its reflectors lack */
    Band band;       /* empty in one stage */
    Matrix diamonds;
    Matrix formed, panel; /* empty unless Q is formed */
    int stream;           /* that forms it */
} ReductionQ;

/* A matrix that Q2 can multiply is padded, and has more rows of padding below it. */
Matrix carve_for_q(Call *call, Type type, int64_t m, int64_t n);
void clear_below_for_q(Call *call, Matrix z);

/* For products with so many columns. */
ReductionQ carve_reduction_q(Call *call, Matrix v, Matrix tau, Band band, int64_t columns);

/* If they are sure to come. in_chase is how many Qs share the chase. */
bool is_worth_forming(const Call *call, Matrix v, Band band, int64_t columns, int in_chase);

/* To be formed in a square from carve_for_q, on a background stream. */
ReductionQ carve_formed_q(Call *call, Matrix v, Matrix tau, Band band, Matrix square, int stream);

/* Runs the chase, and begins to form those of the Qs that are to be. second is a further stream for that, or
 * NULL. */
void chase_and_form(Call *call, Call *second, const Chase *chase, const ReductionQ *qs, int count);

/* Waits for a Q that is formed. */
void await_q(Call *call, const ReductionQ *q);

/* Whether begin_product reads z. */
bool needs_all_columns(const ReductionQ *q);

/* Together these set z := Q z. The first takes all the columns that have elements in the band's rows, and the
 * second any of them. The matrix that holds the reflectors loses its other contents. */
void begin_product(Call *call, Call *second, const ReductionQ *q, Matrix z);
void finish_product(Call *call, const ReductionQ *q, Matrix z);

#endif
