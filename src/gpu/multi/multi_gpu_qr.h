/* Blocked Householder QR of a matrix whose panels are block-cyclic over several devices. */
#ifndef HOIST_MULTI_GPU_QR_H
#define HOIST_MULTI_GPU_QR_H

#include "block_cyclic.h"
#include "gpu/qr/qr.h"

/* Two panels take turns, and the third is for columns that catch up. */
enum { PANEL_COPIES = 3 };

typedef struct {
    Qr qr; /* its t and tau are those of the device's own panels */
    Matrix v[PANEL_COPIES], t[PANEL_COPIES];
} QrShare;

typedef struct {
    BlockCyclic a;
    Matrix tau; /* on the first device */
    QrShare on[MOST_DEVICES];
} MultiGpuQr;

MultiGpuQr carve_multi_gpu_qr(Call *call, Type type, int64_t m, int64_t n);

/* Factors a multiple of host, and downloads it in LAPACK's format. The devices have joined at its end. */
void factor_on_all_devices(Call *call, const MultiGpuQr *s, HostMatrix host, double factor);

#endif
