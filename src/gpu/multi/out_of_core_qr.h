/* QR factors that stay in host memory, while slabs of whole columns pass through the device. */
#ifndef HOIST_OUT_OF_CORE_QR_H
#define HOIST_OUT_OF_CORE_QR_H

#include "gpu/qr/qr.h"
#include "windows.h"

typedef struct {
    StoredFactors factors;
    Windows windows;     /* its columns are the slab */
    int64_t slab, width; /* columns, the second of a panel */
    bool will_factor;
    Qr qr; /* of one slab */
} OutOfCoreQr;

/* Chooses the widest slabs that fit, of a if it is to be factored and of n columns of C. It fails the call
 * and returns false if none do, or if they are too narrow to pay. It reads nothing. */
bool plan_slabs(Call *call, HostMatrix a, bool will_factor, int64_t n, OutOfCoreQr *s);

/* A driver's step, after that. */
void carve_slabs(Call *call, const Problem *p, void *workspace);

/* Factors a multiple of the matrix, which has been scanned. Its downloads may still be on their way. */
void factor_in_slabs(Call *call, const OutOfCoreQr *s, double factor);

#endif
