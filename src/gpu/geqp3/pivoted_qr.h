/* A P = Q R on the device, with greedy pivots, for an A of any shape and scale. */
#ifndef HOIST_PIVOTED_QR_H
#define HOIST_PIVOTED_QR_H

#include "contract/host_matrix.h"
#include "kernels.h"

typedef struct {
    GeneralPanel panel; /* its a is A, and is padded */
    Pivoting pivoting;
    Matrix ipiv, count;
} PivotedQr;

/* These three are for a problem's A and JPVT. */
PivotedQr carve_pivoted_qr(Call *call, const Problem *p);
void upload_for_pivoted_qr(Call *call, const Problem *p, const PivotedQr *w);
void factor_with_pivots(Call *call, const PivotedQr *w);

#endif
