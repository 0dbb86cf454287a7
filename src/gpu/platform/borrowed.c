/* The program's stream. The runtime is linked statically, so its last error is not the program's. It takes
 * the context that is current. */
#include "cuda_stream.h"

Stream *stream_borrow(void *handle, Card *card)
{
    static _Thread_local Stream borrowed;
    int major = 0;

    if (cudaGetDevice(&card->number) ||
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, card->number) ||
        cudaDeviceGetAttribute(&card->shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, card->number) ||
        major < OLDEST_ARCHITECTURE)
        return NULL;
    borrowed = (Stream){handle, .device = -1, card->shared_bytes};
    return &borrowed;
}
