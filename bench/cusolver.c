/* What a program rewritten for cuSOLVER does. Its allocations and workspace queries are not timed. */
#include <cusolverDn.h>

#include "bench.h"

static cusolverDnHandle_t solver;
static cublasHandle_t blas;

typedef struct {
    const Call *call;
    void *at[SLOTS];
    int *ipiv, *info;
    int lwork;
} Device;

bool cusolver_has(Shape s)
{
    return s.routine == SYTRD || s.routine == SYEVD || s.routine == SYGVD || s.routine == GEQRF ||
           s.routine == ORGQR || s.routine == ORMQR ||
           (s.routine == SYTRF && (s.symmetric || !is_complex(s.precision))) ||
           (s.routine == GELS && s.m >= s.n && s.trans == 'N');
}

#define SOLVER(twin, suffix)                                                                                 \
    LIKE(cusolverDnD##twin##suffix, find("cusolverDn", s.precision, name_of(s).text + 1, #suffix))

/* Runs one routine, or raises lwork to what it needs. */
static void step(Device *on, Shape s, bool query)
{
    const cublasFillMode_t uplo = s.uplo == 'U' ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const cublasSideMode_t side = s.side == 'R' ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;
    const cublasOperation_t op = s.trans == 'N'            ? CUBLAS_OP_N
                                 : is_complex(s.precision) ? CUBLAS_OP_C
                                                           : CUBLAS_OP_T;
    const cusolverEigMode_t job = wants_vectors(s) ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const int lda = on->call->arrays[A].ld, ldb = on->call->arrays[B].ld, lwork = on->lwork;
    void *a = on->at[A], *b = on->at[B], *tau = on->at[TAU], *work = on->at[WORK];
    int needed = 0;

    if (s.routine == SYTRD)
        CHECK(query
                  ? SOLVER(sytrd, _bufferSize)(solver, uplo, s.n, a, lda, on->at[D], on->at[E], tau, &needed)
                  : SOLVER(sytrd, )(solver, uplo, s.n, a, lda, on->at[D], on->at[E], tau, work, lwork,
                                    on->info));
    if (s.routine == SYEVD)
        CHECK(query ? SOLVER(syevd, _bufferSize)(solver, job, uplo, s.n, a, lda, on->at[D], &needed)
                    : SOLVER(syevd, )(solver, job, uplo, s.n, a, lda, on->at[D], work, lwork, on->info));
    if (s.routine == SYGVD)
        CHECK(query ? SOLVER(sygvd, _bufferSize)(solver, CUSOLVER_EIG_TYPE_1, job, uplo, s.n, a, lda, b, ldb,
                                                 on->at[D], &needed)
                    : SOLVER(sygvd, )(solver, CUSOLVER_EIG_TYPE_1, job, uplo, s.n, a, lda, b, ldb, on->at[D],
                                      work, lwork, on->info));
    if (s.routine == SYTRF)
        CHECK(query ? SOLVER(sytrf, _bufferSize)(solver, s.n, a, lda, &needed)
                    : SOLVER(sytrf, )(solver, uplo, s.n, a, lda, on->ipiv, work, lwork, on->info));
    if (s.routine == GEQRF)
        CHECK(query ? SOLVER(geqrf, _bufferSize)(solver, s.m, s.n, a, lda, &needed)
                    : SOLVER(geqrf, )(solver, s.m, s.n, a, lda, tau, work, lwork, on->info));
    if (s.routine == ORGQR)
        CHECK(query ? SOLVER(orgqr, _bufferSize)(solver, s.m, s.n, s.k, a, lda, tau, &needed)
                    : SOLVER(orgqr, )(solver, s.m, s.n, s.k, a, lda, tau, work, lwork, on->info));
    if (s.routine == ORMQR)
        CHECK(query
                  ? SOLVER(ormqr, _bufferSize)(solver, side, op, s.m, s.n, s.k, a, lda, tau, b, ldb, &needed)
                  : SOLVER(ormqr, )(solver, side, op, s.m, s.n, s.k, a, lda, tau, b, ldb, work, lwork,
                                    on->info));
    on->lwork = most(on->lwork, needed);
}

static void compute(Device *on, bool query)
{
    const Shape s = on->call->shape;
    const Number wide = 1;
    const float complex narrow = 1;
    const void *one = real_precision(s.precision) == SINGLE ? (const void *)&narrow : &wide;

    if (s.routine != GELS) {
        step(on, s, query);
        return;
    }
    step(on, (Shape){GEQRF, s.precision, .m = s.m, .n = s.n}, query);
    step(on, (Shape){ORMQR, s.precision, .trans = 'C', .m = s.m, .n = s.nrhs, .k = s.n}, query);
    if (!query)
        CHECK(LIKE(cublasDtrsm, find("cublas", s.precision, "trsm", "_v2"))(
            blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, s.n, s.nrhs,
            one, on->at[A], s.m, on->at[B], s.m));
}

/* Whole arrays: those that are read go up, and those that are written come down. */
static double transfer(const Device *on, bool up)
{
    for (Slot slot = 0; slot < WORK; slot++) {
        const Array *array = &on->call->arrays[slot];
        if ((up ? array->read : array->written).n > 0)
            CHECK(cudaMemcpy(up ? on->at[slot] : array->stored.data, up ? array->stored.data : on->at[slot],
                             stored_bytes(array), cudaMemcpyDefault));
    }
    if (!up && takes(on->call->shape, ARG_IPIV))
        CHECK(cudaMemcpy(on->call->ipiv, on->ipiv, pivot_bytes(on->call) - sizeof(int), cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    return milliseconds();
}

Times run_cusolver(Call *call)
{
    const size_t size = element_bytes(call->shape.precision);
    Device on = {call, .ipiv = on_device(pivot_bytes(call)), .info = on_device(sizeof(int))};

    if (!solver) {
        CHECK(cusolverDnCreate(&solver));
        CHECK(cublasCreate(&blas));
    }
    /* gels needs a TAU that LAPACK's does not have. */
    for (Slot slot = 0; slot < WORK; slot++)
        on.at[slot] = on_device(stored_bytes(&call->arrays[slot]) + size * (size_t)call->shape.n);
    compute(&on, true);
    on.at[WORK] = on_device(size * (size_t)on.lwork + 1);
    CHECK(cudaDeviceSynchronize());

    const double start = milliseconds(), uploaded = transfer(&on, true);
    compute(&on, false);
    CHECK(cudaDeviceSynchronize());
    const double computed = milliseconds(), end = transfer(&on, false);

    for (Slot slot = 0; slot <= WORK; slot++)
        CHECK(cudaFree(on.at[slot]));
    CHECK(cudaFree(on.ipiv));
    CHECK(cudaFree(on.info));
    call->info = 0;
    return (Times){.host = end - start, .resident = computed - uploaded};
}
