/* A program that uses CUDA itself around its calls of LAPACK. It prints the first thing that is wrong.
 * With an argument, it only fills the card, prints a line and waits to be killed. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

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

static size_t free_bytes(void)
{
    size_t available, total;
    REQUIRE(!cudaMemGetInfo(&available, &total));
    return available;
}

static void fill_card(void)
{
    void *memory;

    for (size_t bytes = free_bytes(); bytes >= 1 << 20;)
        if (cudaMalloc(&memory, bytes))
            bytes /= 2;
    puts("full");
    fflush(stdout);
    sleep(120);
}

static void offload_while_capturing(unsigned idle_seconds)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    size_t nodes;
    void *memory;

    REQUIRE(!cudaMalloc(&memory, 8) && !cudaStreamCreate(&stream));
    REQUIRE(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) &&
            !cudaMemsetAsync(memory, 0, 8, stream));
    offload();
    sleep(idle_seconds);
    REQUIRE(!cudaStreamEndCapture(stream, &graph) && !cudaGraphGetNodes(graph, NULL, &nodes) && nodes == 1);
}

/* In a child of a program that has only offloaded. */
static void start_cuda_in_child(const char *visible, int expected)
{
    int status = -1, count = 0;

    if (fork() == 0) {
        offload();
        setenv("CUDA_VISIBLE_DEVICES", visible, 1);
        cudaGetDeviceCount(&count);
        REQUIRE(count == expected && (count == 0 || free_bytes() > 0));
        _exit(EXIT_SUCCESS);
    }
    REQUIRE(wait(&status) > 0 && status == 0);
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        fill_card();
        return EXIT_SUCCESS;
    }
    watch_routes();
    offload();
    start_cuda_in_child("0", 1);
    start_cuda_in_child("", 0);
    offload_while_capturing(0);

    /* hoist gives its memory back in the middle of a capture. */
    const size_t before_idling = free_bytes();
    offload_while_capturing(5);
    REQUIRE(free_bytes() >= before_idling + 700 * 600 * sizeof(double));

    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
    offload();
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);

    REQUIRE(!cudaDeviceReset());
    offload_while_capturing(0);
    return EXIT_SUCCESS;
}
