/* Bunch-Kaufman factorization on the device, for sytrf and sysv. */
#ifndef HOIST_SYTRF_H
#define HOIST_SYTRF_H

#include "gpu/runtime/transfer.h"
#include "kernels.h"

SytrfPanel carve_sytrf(Call *call, const Problem *p);

/* Uploads A, factors it, and downloads the factors and the pivots, which also stay on the device. Returns
 * INFO, when all transfers are complete. */
int64_t sytrf_factor(Call *call, const Problem *p, SytrfPanel panel);

#endif
