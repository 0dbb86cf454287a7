/* What cuda.c and cublas.c both know. */
#ifndef HOIST_CUDA_STREAM_H
#define HOIST_CUDA_STREAM_H

#include <cuda_runtime_api.h>

#include "platform.h"

/* Without a workspace of its own for each stream, cuBLAS allocates inside a call and its bits may vary. */
enum { BLAS_WORKSPACE_BYTES = 8 << 20 };

struct Stream {
    cudaStream_t handle;
    void *blas_workspace;
    int device; /* negative if the stream is the program's */
};

/* A kernel can be launched only on the current card, and a stream, an event or a handle is created there. */
Error make_current(int device);

#endif
