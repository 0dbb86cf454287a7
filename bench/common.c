/* Clocks and CUDA, for both benchmarks. */
#include <ctype.h>
#include <cusolverDn.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void check_status(int status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "hoist-bench: error %d from %s\n", status, call);
        exit(EXIT_FAILURE);
    }
}

void print_cuda_versions(void)
{
    struct cudaDeviceProp card;
    int runtime, major, minor, patch;

    CHECK(cudaGetDeviceProperties(&card, 0));
    CHECK(cudaRuntimeGetVersion(&runtime));
    CHECK(cusolverGetProperty(MAJOR_VERSION, &major));
    CHECK(cusolverGetProperty(MINOR_VERSION, &minor));
    CHECK(cusolverGetProperty(PATCH_LEVEL, &patch));
    printf("%s, CUDA %d.%d, cuSOLVER %d.%d.%d\n", card.name, runtime / 1000, runtime % 1000 / 10, major,
           minor, patch);
}

Function *find(const char *prefix, Precision precision, const char *name, const char *suffix)
{
    char symbol[64];
    Function *function;

    snprintf(symbol, sizeof symbol, "%s%c%s%s", prefix, toupper(PRECISION_LETTERS[precision]), name, suffix);
    *(void **)&function = dlsym(RTLD_DEFAULT, symbol);
    check_status(!function, symbol);
    return function;
}

void *on_device(size_t bytes)
{
    void *memory;
    CHECK(cudaMalloc(&memory, bytes));
    return memory;
}
