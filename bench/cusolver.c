/* What a program rewritten for cuSOLVER or cuBLAS does. Its allocations and workspace queries are not timed.
 */
#include <cusolverDn.h>
#include <stdlib.h>
#include <string.h>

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

/* Each runs, or returns the elements of workspace that it needs. gesvdp's and geev's would not fit an int, so
 * they count in units. */
enum { WORK_UNIT = 256 };

static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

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

static int potri(const Device *on, Shape s, bool query)
{
    RUN_OR_QUERY(potri, uplo_of(s), s.n, MATRIX(A));
}

static int getrf(const Device *on, Shape s, bool query)
{
    int needed = 0;

    CHECK(query ? SOLVER(getrf, _bufferSize)(solver, s.m, s.n, MATRIX(A), &needed)
                : SOLVER(getrf, )(solver, s.m, s.n, MATRIX(A), on->at[WORK], on->ipiv, on->info));
    return needed;
}

static int gesv(const Device *on, Shape s, bool query)
{
    s.routine = GETRF;
    const int needed = getrf(on, s, query);

    s.routine = GETRS;
    if (!query)
        CHECK(SOLVER(getrs, )(solver, CUBLAS_OP_N, s.n, s.nrhs, MATRIX(A), on->ipiv, MATRIX(B), on->info));
    return needed;
}

static const void *one_in(Precision precision)
{
    static const Number wide = 1;
    static const float complex narrow = 1;

    return real_precision(precision) == SINGLE ? (const void *)&narrow : &wide;
}

static cublasOperation_t operation_of(char trans)
{
    return trans == 'N' ? CUBLAS_OP_N : trans == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

#define CUBLAS(twin) LIKE(cublasD##twin, find("cublas", s.precision, #twin, "_v2"))

static int gemm(const Device *on, Shape s, bool query)
{
    static const Number zero = 0;

    if (!query)
        CHECK(CUBLAS(gemm)(blas, operation_of(s.trans), operation_of(s.transb), s.m, s.n, s.k,
                           one_in(s.precision), MATRIX(A), MATRIX(B), (const void *)&zero, MATRIX(V)));
    return 0;
}

static int trsm(const Device *on, Shape s, bool query)
{
    if (!query)
        CHECK(CUBLAS(trsm)(blas, s.side == 'R' ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT, uplo_of(s),
                           operation_of(s.trans), CUBLAS_DIAG_NON_UNIT, s.m, s.n, one_in(s.precision),
                           MATRIX(A), MATRIX(B)));
    return 0;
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
    const int to_factor = geqrf(on, (Shape){GEQRF, s.precision, .m = s.m, .n = s.n}, query);
    const int to_multiply =
        ormqr(on, (Shape){ORMQR, s.precision, .trans = 'C', .m = s.m, .n = s.nrhs, .k = s.n}, query);

    trsm(on, (Shape){TRSM, s.precision, .uplo = 'U', .trans = 'N', .m = s.n, .n = s.nrhs}, query);
    return most(to_factor, to_multiply);
}

static int gebrd(const Device *on, Shape s, bool query)
{
    int needed = 0;

    CHECK(query ? SOLVER(gebrd, _bufferSize)(solver, s.m, s.n, &needed)
                : SOLVER(gebrd, )(solver, s.m, s.n, MATRIX(A), on->at[D], on->at[E], on->at[TAU], on->at[T],
                                  on->at[WORK], on->lwork, on->info));
    return needed;
}

static int gesvd(const Device *on, Shape s, bool query)
{
    const signed char left = (signed char)job_for_side(s, false), right = (signed char)job_for_side(s, true);
    int needed = 0;

    s.routine = GESVD;
    CHECK(query ? SOLVER(gesvd, _bufferSize)(solver, s.m, s.n, &needed)
                : SOLVER(gesvd, )(solver, left, right, s.m, s.n, MATRIX(A), on->at[D], on->at[B], s.m,
                                  on->at[V], s.n, on->at[WORK], on->lwork, NULL, on->info));
    return needed;
}

/* gesvdp is its fastest way to the vectors, and gesvd that to the values alone. It returns V, which is then
 * turned into V^H. */
static int gesdd(const Device *on, Shape s, bool query)
{
    static const Number zero = 0;
    static size_t device_bytes, host_bytes;
    const cudaDataType type = types[s.precision], real = types[real_precision(s.precision)];
    const size_t v_bytes = stored_bytes(&on->call->arrays[V]);
    void *const v = on->at[WORK];
    double perturbation;

    if (s.jobu == 'N')
        return gesvd(on, s, query);
#define GESVDP_ARGUMENTS                                                                                     \
    solver, NULL, CUSOLVER_EIG_MODE_VECTOR, 1, s.m, s.n, type, MATRIX(A), real, on->at[D], type, MATRIX(B),  \
        type, v, s.n, type
    if (query) {
        CHECK(cusolverDnXgesvdp_bufferSize(GESVDP_ARGUMENTS, &device_bytes, &host_bytes));
        return (int)((v_bytes + device_bytes) / WORK_UNIT / element_bytes(s.precision)) + 2;
    }
    void *const host = allocate(host_bytes + 1, 1);
    CHECK(cusolverDnXgesvdp(GESVDP_ARGUMENTS, (char *)v + (v_bytes / WORK_UNIT + 1) * WORK_UNIT, device_bytes,
                            host, host_bytes, on->info, &perturbation));
    CHECK(LIKE(cublasDgeam, find("cublas", s.precision, "geam", ""))(
        blas, CUBLAS_OP_C, CUBLAS_OP_N, s.n, s.n, one_in(s.precision), v, s.n, (const void *)&zero, MATRIX(V),
        MATRIX(V)));
    free(host);
    return 0;
}

#if CUSOLVER_VERSION >= 11701
/* It has only right vectors. In a real type, its W has the imaginary parts after the real ones. */
static int geev(const Device *on, Shape s, bool query)
{
    static cusolverDnParams_t parameters;
    static size_t device_bytes, host_bytes;
    static void *host;
    const cudaDataType type = types[s.precision];
    const cusolverEigMode_t job = s.jobvr == 'V' ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const size_t size = element_bytes(s.precision), w_bytes = size * (size_t)s.n;

#define GEEV_ARGUMENTS                                                                                       \
    solver, parameters, CUSOLVER_EIG_MODE_NOVECTOR, job, s.n, type, MATRIX(A), type, on->at[W], type,        \
        on->at[B], s.n, type, on->at[V], s.n, type
    if (query) {
        if (!parameters)
            CHECK(cusolverDnCreateParams(&parameters));
        CHECK(cusolverDnXgeev_bufferSize(GEEV_ARGUMENTS, &device_bytes, &host_bytes));
        CHECK(cudaFreeHost(host));
        CHECK(cudaMallocHost(&host, host_bytes + 1));
        return (int)(device_bytes / WORK_UNIT / size) + 1;
    }
    CHECK(cusolverDnXgeev(GEEV_ARGUMENTS, on->at[WORK], device_bytes, host, host_bytes, on->info));
    if (!is_complex(s.precision))
        CHECK(cudaMemcpy(on->at[WI], (char *)on->at[W] + w_bytes, w_bytes, cudaMemcpyDefault));
    return 0;
}
#else
#define geev NULL
#endif

static Peer *const peers[ROUTINES] = {
    [GELS] = gels,   [GEQRF] = geqrf, [ORGQR] = orgqr, [ORMQR] = ormqr, [POTRF] = potrf, [SYEVD] = syevd,
    [SYGVD] = sygvd, [SYTRD] = sytrd, [SYTRF] = sytrf, [POTRI] = potri, [GETRF] = getrf, [GESV] = gesv,
    [GEMM] = gemm,   [TRSM] = trsm,   [GEBRD] = gebrd, [GESDD] = gesdd, [GESVD] = gesvd, [GEEV] = geev,
};

/* It has no hetrf, and its gels here is least squares with a tall A. Nor does its SVD take a wide one. */
bool cusolver_has(Shape s)
{
    if (has(s.routine, COMPLEX_SYMMETRIC) && is_complex(s.precision) && !s.symmetric)
        return false;
    return peers[s.routine] && (s.routine != GELS || s.trans == 'N') &&
           (s.m >= s.n || (s.routine != GELS && strcmp(record_of(s.routine)->family, "svd") != 0));
}

/* Whole arrays: those that are read go up, and those that are written come down. */
static double transfer(const Device *on, bool up)
{
    for (Slot slot = 0; slot < WORK; slot++) {
        const Array *array = &on->call->arrays[slot];
        const bool is_scratch =
            !up && slot == A && (takes(on->call->shape, ARG_JOBU) || on->call->shape.routine == GEEV);

        if ((up ? array->read : array->written).n > 0 && !is_scratch)
            CHECK(cudaMemcpy(up ? on->at[slot] : array->stored.data, up ? array->stored.data : on->at[slot],
                             stored_bytes(array), cudaMemcpyDefault));
    }
    if (!up && takes(on->call->shape, ARG_IPIV))
        CHECK(cudaMemcpy(on->call->ipiv, on->ipiv,
                         sizeof(int) * (size_t)least(on->call->shape.m, on->call->shape.n),
                         cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    return milliseconds();
}

Times run_cusolver(Call *call)
{
    const size_t size = element_bytes(call->shape.precision);
    const bool counts_in_units =
        call->shape.routine == GEEV || (call->shape.routine == GESDD && call->shape.jobu != 'N');
    Device on = {call, .ipiv = on_device(pivot_bytes(call)), .info = on_device(sizeof(int))};

    if (!solver) {
        CHECK(cusolverDnCreate(&solver));
        CHECK(cublasCreate(&blas));
    }
    /* gels needs a TAU that LAPACK's does not have, and geev a longer W. */
    for (Slot slot = 0; slot < WORK; slot++)
        on.at[slot] = on_device(stored_bytes(&call->arrays[slot]) + size * (size_t)call->shape.n);
    on.lwork = peers[call->shape.routine](&on, call->shape, true);
    on.at[WORK] = on_device(size * (size_t)on.lwork * (counts_in_units ? WORK_UNIT : 1) + 1);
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
