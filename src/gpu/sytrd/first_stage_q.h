/* Products with the Q of a reduction to a band, or to the final form in one stage.
 *
 * The chase that follows a band leaves most of the card idle. If that is time enough, Q is formed meanwhile,
 * and a product with it is then one gemm. */
#ifndef HOIST_FIRST_STAGE_Q_H
#define HOIST_FIRST_STAGE_Q_H

#include "gpu/qr/factored_q.h"

typedef struct {
    FactoredQ factored;
    Matrix formed, panel; /* empty unless Q is formed */
} FirstStageQ;

/* For products with so many columns. in_chase is how many such Qs share the chase, or 0 if there is none. */
FirstStageQ carve_first_stage_q(Call *call, Matrix v, Matrix tau, int64_t columns, int in_chase);

/* One comes just before the chase is queued, and the other just after. */
void set_reflectors_aside(Call *call, const FirstStageQ *q);
void form_beside_chase(Call *call, const FirstStageQ *q);

/* From here on, the matrix that holds the reflectors has lost its other contents. */
void prepare_first_stage_q(Call *call, const FirstStageQ *q);

/* c := Q c, for a padded c. */
void multiply_by_first_stage_q(Call *call, const FirstStageQ *q, Matrix c);

#endif
