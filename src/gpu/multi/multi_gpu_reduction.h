/* The reduction of a lower triangle to tridiagonal form in one stage, on several devices. */
#ifndef HOIST_MULTI_GPU_REDUCTION_H
#define HOIST_MULTI_GPU_REDUCTION_H

#include "block_cyclic.h"
#include "gpu/kernels/kernels.h"

/* Every device gets all of d, e and tau, but only the first gets d's last element. */
typedef struct {
    Matrix padded; /* its columns of A */
    Matrix panel, d, e;
    Matrix taus; /* a zero, and then tau */
    Matrix vwv, own_wv, work, counters, board;
} ReductionShare;

typedef struct {
    BlockCyclic a; /* ends in LAPACK's format, but for the imaginary part of its last element */
    ReductionShare on[MOST_DEVICES];
    int64_t board_words;
} MultiGpuReduction;

MultiGpuReduction carve_multi_gpu_reduction(Call *call, Type type, int64_t n);

/* Clears all, A too. */
void prepare_multi_gpu_reduction(Call *call, const MultiGpuReduction *r);

/* Returns when it has arrived. */
void upload_triangle(Call *call, HostMatrix from, const MultiGpuReduction *r, Part part);

/* The devices have joined at its end. */
void reduce_on_all_devices(Call *call, const MultiGpuReduction *r);

#endif
