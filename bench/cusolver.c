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

#define SOLVER(twin, suffix)                                                                                 \
    LIKE(cusolverDnD##twin##suffix, find("cusolverDn", s.precision, name_of(s).text + 1, #suffix))

/* Runs a routine whose workspace query takes the same arguments, or returns what that answers. */
#define RUN_OR_QUERY(twin, ...)                                                                              \
    int needed = 0;                                                                                          \
    CHECK(query ? SOLVER(twin, _bufferSize)(solver, __VA_ARGS__, &needed)                                    \
                : SOLVER(twin, )(solver, __VA_ARGS__, on->at[WORK], on->lwork, on->info));                   \
    return needed

#define MATRIX(slot) on->at[slot], on->call->arrays[slot].ld

static cublasFillMode_t uplo_of(Shape s)
{
    return s.uplo == 'U' ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static cusolverEigMode_t job_of(Shape s)
{
    return wants_vectors(s) ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

/* Each runs, or returns the workspace that it needs. */
typedef int Peer(const Device *on, Shape s, bool query);

static int sytrd(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(sytrd, uplo_of(s), s.n, MATRIX(A), on->at[D], on->at[E], on->at[TAU]);
}

static int syevd(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(syevd, job_of(s), uplo_of(s), s.n, MATRIX(A), on->at[D]);
}

static int sygvd(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(sygvd, CUSOLVER_EIG_TYPE_1, job_of(s), uplo_of(s), s.n, MATRIX(A), MATRIX(B), on->at[D]);
}

static int potrf(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(potrf, uplo_of(s), s.n, MATRIX(A));
}

static int orgqr(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(orgqr, s.m, s.n, s.k, MATRIX(A), on->at[TAU]);
}

static int ormqr(const Device *on, Shape s, bool query)
{
    const cublasOperation_t adjoint = is_complex(s.precision) ? CUBLAS_OP_C : CUBLAS_OP_T;

    RUN_OR_QUERY(ormqr, s.side == 'R' ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT,
                 s.trans == 'N' ? CUBLAS_OP_N : adjoint, s.m, s.n, s.k, MATRIX(A), on->at[TAU], MATRIX(B));
}

static int sytrf(const Device *on, Shape s, bool query)
{
    int needed = 0;

    CHECK(query ? SOLVER(sytrf, _bufferSize)(solver, s.n, MATRIX(A), &needed)
                : SOLVER(sytrf, )(solver, uplo_of(s), s.n, MATRIX(A), on->ipiv, on->at[WORK], on->lwork,
                                  on->info));
    return needed;
}

static int geqrf(const Device *on, Shape s, bool query)
{
    int needed = 0;

    CHECK(query
              ? SOLVER(geqrf, _bufferSize)(solver, s.m, s.n, MATRIX(A), &needed)
              : SOLVER(geqrf, )(solver, s.m, s.n, MATRIX(A), on->at[TAU], on->at[WORK], on->lwork, on->info));
    return needed;
}

static int gels(const Device *on, Shape s, bool query)
{
    const Number wide = 1;
    const float complex narrow = 1;
    const void *one = real_precision(s.precision) == SINGLE ? (const void *)&narrow : &wide;
    const int to_factor = geqrf(on, (Shape){GEQRF, s.precision, .m = s.m, .n = s.n}, query);
    const int to_multiply =
        ormqr(on, (Shape){ORMQR, s.precision, .trans = 'C', .m = s.m, .n = s.nrhs, .k = s.n}, query);

    if (!query)
        CHECK(LIKE(cublasDtrsm, find("cublas", s.precision, "trsm", "_v2"))(
            blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, s.n, s.nrhs,
            one, on->at[A], s.m, on->at[B], s.m));
    return most(to_factor, to_multiply);
}

static Peer *const peers[ROUTINES] = {
    [GELS] = gels,   [GEQRF] = geqrf, [ORGQR] = orgqr, [ORMQR] = ormqr, [POTRF] = potrf,
    [SYEVD] = syevd, [SYGVD] = sygvd, [SYTRD] = sytrd, [SYTRF] = sytrf,
};

/* It has no hetrf, and its gels here is least squares with a tall A. */
bool cusolver_has(Shape s)
{
    if (has(s.routine, COMPLEX_SYMMETRIC) && is_complex(s.precision) && !s.symmetric)
        return false;
    return peers[s.routine] && (s.routine != GELS || (s.m >= s.n && s.trans == 'N'));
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
    on.lwork = peers[call->shape.routine](&on, call->shape, true);
    on.at[WORK] = on_device(size * (size_t)on.lwork + 1);
    CHECK(cudaDeviceSynchronize());

    const double start = milliseconds(), uploaded = transfer(&on, true);
    peers[call->shape.routine](&on, call->shape, false);
    CHECK(cudaDeviceSynchronize());
    const double computed = milliseconds(), end = transfer(&on, false);

    for (Slot slot = 0; slot <= WORK; slot++)
        CHECK(cudaFree(on.at[slot]));
    CHECK(cudaFree(on.ipiv));
    CHECK(cudaFree(on.info));
    call->info = 0;
    return (Times){.host = end - start, .resident = computed - uploaded};
}
