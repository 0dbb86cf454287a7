/* What the files of this folder all know. */
#ifndef HOIST_CUDA_STREAM_H
#define HOIST_CUDA_STREAM_H

#include <cuda_runtime_api.h>

#include "platform.h"

/* Without a workspace of its own for each stream, cuBLAS allocates inside a call and its bits may vary. */
enum { BLAS_WORKSPACE_BYTES = 8 << 20 };

enum { OLDEST_ARCHITECTURE = 8 };

struct Stream {
    cudaStream_t handle;
    void *blas_workspace;
    int device; /* negative if the stream is the program's */
    int most_shared_bytes;
};

/* A kernel can be launched only on the current card, and a stream, an event or a handle is created there. */
Error make_current(int device);

static inline Error launch_on_current_device(const Stream *stream, const void *kernel, Grid grid,
                                             void *argument)
{
    enum { DEFAULT_SHARED_BYTES = 48 << 10 };
    cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative,
                                       .val = {.cooperative = grid.cooperative}};
    const cudaLaunchConfig_t config = {.gridDim = {(unsigned)grid.blocks, 1, 1},
                                       .blockDim = {(unsigned)grid.threads, 1, 1},
                                       .dynamicSmemBytes = grid.shared_bytes,
                                       .stream = stream->handle,
                                       .attrs = &cooperative,
                                       .numAttrs = 1};
    cudaError_t status = cudaSuccess;

    /* The limit belongs to the kernel, and other threads may be launching it, so it is always the card's. */
    if (grid.shared_bytes > DEFAULT_SHARED_BYTES)
        status = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      stream->most_shared_bytes);
    if (status == cudaSuccess)
        status = cudaLaunchKernelExC(&config, kernel, &argument);
    return status == cudaSuccess ? NULL : cudaGetErrorString(status);
}

#endif
