/* What a program rewritten for cuSOLVER does. Its allocations and workspace queries are not timed. */
#include <cusolverDn.h>
#include <stdio.h>
#include <stdlib.h>

#include "case.h"

#define CHECK(call) check((int)(call), #call)

static cusolverDnHandle_t solver;
static cublasHandle_t blas;

typedef struct {
    double *a, *b, *d, *e, *tau, *work;
    int *ipiv, *info;
    int lwork;
} Device;

static void check(int status, const char *call)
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

static void *on_device(size_t bytes)
{
    void *memory;
    CHECK(cudaMalloc(&memory, bytes + 1));
    return memory;
}

static cublasFillMode_t triangle(const Case *c)
{
    return c->upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static int workspace_size(const Case *c, const Device *on)
{
    const int m = c->row.m, n = c->row.n;
    int factor = 0, multiply = 0;

    if (c->row.routine == SYTRD)
        CHECK(cusolverDnDsytrd_bufferSize(solver, triangle(c), n, on->a, m, on->d, on->e, on->tau, &factor));
    else if (c->row.routine == SYTRF)
        CHECK(cusolverDnDsytrf_bufferSize(solver, n, on->a, m, &factor));
    else
        CHECK(cusolverDnDgeqrf_bufferSize(solver, m, n, on->a, m, &factor));
    if (c->row.routine == GELS)
        CHECK(cusolverDnDormqr_bufferSize(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, m, 1, n, on->a, m, on->tau,
                                          on->b, m, &multiply));
    return most(factor, multiply);
}

static void compute(const Case *c, const Device *on)
{
    const int m = c->row.m, n = c->row.n;
    const double one = 1;

    if (c->row.routine == SYTRD)
        CHECK(cusolverDnDsytrd(solver, triangle(c), n, on->a, m, on->d, on->e, on->tau, on->work, on->lwork,
                               on->info));
    else if (c->row.routine == SYTRF)
        CHECK(cusolverDnDsytrf(solver, triangle(c), n, on->a, m, on->ipiv, on->work, on->lwork, on->info));
    else
        CHECK(cusolverDnDgeqrf(solver, m, n, on->a, m, on->tau, on->work, on->lwork, on->info));
    if (c->row.routine == GELS) {
        CHECK(cusolverDnDormqr(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, m, 1, n, on->a, m, on->tau, on->b, m,
                               on->work, on->lwork, on->info));
        CHECK(cublasDtrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                          n, 1, &one, on->a, m, on->b, m));
    }
}

static void copy(void *to, const void *from, size_t bytes)
{
    CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

static double when_idle(void)
{
    CHECK(cudaDeviceSynchronize());
    return milliseconds();
}

Times run_cusolver(Case *c)
{
    const size_t pivot_bytes = sizeof(int) * (size_t)c->row.n;
    Device on = {.a = on_device(stored_bytes(c->a)),
                 .b = on_device(stored_bytes(c->b)),
                 .d = on_device(stored_bytes(c->d)),
                 .e = on_device(stored_bytes(c->e)),
                 .tau = on_device(stored_bytes(c->tau)),
                 .ipiv = on_device(pivot_bytes),
                 .info = on_device(sizeof(int))};

    if (!solver) {
        CHECK(cusolverDnCreate(&solver));
        CHECK(cublasCreate(&blas));
    }
    on.lwork = workspace_size(c, &on);
    on.work = on_device(sizeof(double) * (size_t)on.lwork);

    const double start = when_idle();
    copy(on.a, c->a.data, stored_bytes(c->a));
    copy(on.b, c->b.data, stored_bytes(c->b));
    const double uploaded = when_idle();
    compute(c, &on);
    const double computed = when_idle();
    copy(c->a.data, on.a, stored_bytes(c->a));
    copy(c->b.data, on.b, stored_bytes(c->b));
    if (c->row.routine == SYTRD) {
        copy(c->d.data, on.d, stored_bytes(c->d));
        copy(c->e.data, on.e, stored_bytes(c->e));
    }
    if (c->row.routine == SYTRF)
        copy(c->ipiv, on.ipiv, pivot_bytes);
    else
        copy(c->tau.data, on.tau, stored_bytes(c->tau));
    const Times times = {.host = when_idle() - start, .resident = computed - uploaded};

    void *const all[] = {on.a, on.b, on.d, on.e, on.tau, on.work, on.ipiv, on.info};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        CHECK(cudaFree(all[i]));
    return times;
}
