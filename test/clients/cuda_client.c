/* A program that uses CUDA itself around its calls of LAPACK. It prints the first thing that is wrong. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/residual.h"
#include "support/routes.h"

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition)
{
    if (!holds) {
        printf("not so: %s\n", condition);
        exit(EXIT_FAILURE);
    }
}

static void offload(void)
{
    Call call = new_call(sized(plain_shape(GEQRF, DOUBLE), 700, 600), TIGHT, 1), before = copy_call(&call);

    run(&call);
    REQUIRE(last_call_logged("route=gpu"));
    REQUIRE(residual_of(&before, &call) <= tolerance(call.shape));
    release_call(&call);
    release_call(&before);
}

static void offload_while_capturing(void)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    size_t nodes;
    void *memory;

    REQUIRE(!cudaMalloc(&memory, 8) && !cudaStreamCreate(&stream));
    REQUIRE(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) &&
            !cudaMemsetAsync(memory, 0, 8, stream));
    offload();
    REQUIRE(!cudaStreamEndCapture(stream, &graph) && !cudaGraphGetNodes(graph, NULL, &nodes) && nodes == 1);
}

int main(void)
{
    watch_routes();
    offload();
    offload_while_capturing();

    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
    offload();
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);

    /* hoist then has to create everything again, in the middle of a capture. */
    REQUIRE(!cudaDeviceReset());
    offload_while_capturing();
    return EXIT_SUCCESS;
}
