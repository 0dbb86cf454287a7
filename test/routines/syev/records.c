/* The records of the Hermitian eigenproblem. */
#include <math.h>
#include <stdlib.h>

#include "eigen_residual.h"
#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

typedef struct {
    int work, rwork, iwork;
} Lengths;

static Lengths least_for_stedc(Shape s)
{
    const int n = s.n, levels = (int)ceil(log2(n)), updates = s.jobz == 'V';
    const int reals =
        updates ? 1 + 3 * n + 2 * n * levels + 4 * n * n : 1 + 4 * n + (1 + is_complex(s.precision)) * n * n;

    if (n == 1 || !wants_vectors(s))
        return (Lengths){1, 1, 1};
    if (n <= 25)
        return (Lengths){is_complex(s.precision) ? 1 : 2 * n - 2, 2 * n - 2, 1};
    return (Lengths){!is_complex(s.precision) ? reals
                     : updates                ? n * n
                                              : 1,
                     reals, updates ? 6 + 6 * n + 5 * n * levels : 3 + 5 * n};
}

static Lengths least_lengths(Shape s)
{
    const int n = s.n;
    const bool has_rwork = is_complex(s.precision);

    if (s.routine == STEDC)
        return least_for_stedc(s);
    if (s.routine == SYEVR)
        return (Lengths){(has_rwork ? 2 : 26) * n, 24 * n, 10 * n};
    if (takes(s, ARG_SELECTION))
        return (Lengths){n == 1 && s.routine == SYEVX ? 1 : (has_rwork ? 2 : 8) * n, 7 * n, 5 * n};
    if (!takes(s, ARG_LIWORK))
        return (Lengths){(has_rwork ? 2 : 3) * n - 1, 3 * n, 1};
    if (n == 1)
        return (Lengths){1, 1, 1};
    if (!wants_vectors(s))
        return (Lengths){(has_rwork ? 1 : 2) * n + 1, n, 1};
    return (Lengths){has_rwork ? 2 * n + n * n : 1 + 6 * n + 2 * n * n, 1 + 5 * n + 2 * n * n, 3 + 5 * n};
}

/* An upper triangle is seen as its adjoint, since B = U^H U is not a reversed L L^H. */
static int lay_out_eigen(Call *call, Shape s)
{
    const Region lower = band(s.n, s.n, 0, FAR), all = whole(s.n, s.n);
    const bool upper = s.uplo == 'U', vectors = wants_vectors(s);
    const int count = takes(s, ARG_SELECTION) && s.range == 'I' ? s.iu - s.il + 1 : s.n;
    const Lengths least = least_lengths(s);

    call->lrwork = least.rwork;
    call->liwork = least.iwork;
    lay_out_results(call, RWORK, least.rwork, takes(s, ARG_RWORK) ? least.rwork : 0);
    lay_out_results(call, IWORK, least.iwork, least.iwork);
    if (s.routine == STEDC) {
        lay_out_in_place(call, D, false, whole(s.n, 1));
        lay_out_in_place(call, E, false, whole(s.n - 1, 1));
        lay_out(call, V, false, s.jobz == 'V' ? all : NOTHING, vectors ? all : NOTHING);
        return least.work;
    }
    lay_out(call, A, upper, lower, vectors && !takes(s, ARG_V) ? all : lower);
    if (takes(s, ARG_B))
        lay_out(call, B, upper, lower, s.routine == SYGST ? NOTHING : lower);
    if (takes(s, ARG_D))
        lay_out_results(call, D, s.n, count);
    if (takes(s, ARG_V) && vectors)
        lay_out(call, V, false, NOTHING, whole(s.n, count));
    return least.work;
}

/* stedc's Z is unitary: a reflector, from its first column. */
static void make_unitary(Dense z)
{
    Number *v = allocate((size_t)z.m, sizeof *v);
    const double norm = norm_in(z, whole(z.m, 1));

    get_column(z, 0, (Rows){0, z.m}, v);
    for (int j = 0; j < z.n; j++)
        for (int i = 0; i < z.m; i++)
            set(z, i, j, (i == j) - 2 / (norm * norm) * v[i] * conj(v[j]));
    free(v);
}

static void prepare_stedc(Call *call, uint64_t *state)
{
    (void)state;
    if (call->shape.jobz == 'V')
        make_unitary(view(call, V));
}

const Record SYEV_record = {
    "syev",
    "syev",
    "heev",
    {ARG_JOBZ, ARG_UPLO, ARG_N, ARG_A, ARG_D, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_INFO},
    .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | PROBED | MULTI_GPU,
    .lay_out = lay_out_eigen,
    .residual = eigen_residual_of,
    .netlib = "sep"};

const Record SYEVD_record = {"syev",
                             "syevd",
                             "heevd",
                             {ARG_JOBZ, ARG_UPLO, ARG_N, ARG_A, ARG_D, ARG_WORK, ARG_LWORK, ARG_RWORK,
                              ARG_LRWORK, ARG_IWORK, ARG_LIWORK, ARG_INFO},
                             .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | PROBED | MULTI_GPU,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .netlib = "sep",
                             .fault_order = 34};

const Record SYEVR_record = {"syev",
                             "syevr",
                             "heevr",
                             {ARG_JOBZ, ARG_RANGE, ARG_UPLO, ARG_N, ARG_A, ARG_SELECTION, ARG_D, ARG_V,
                              ARG_IFAIL, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_LRWORK, ARG_IWORK, ARG_LIWORK,
                              ARG_INFO},
                             .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | PROBED | MULTI_GPU,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .netlib = "sep",
                             .fault_order = 11};

const Record SYEVX_record = {"syev",
                             "syevx",
                             "heevx",
                             {ARG_JOBZ, ARG_RANGE, ARG_UPLO, ARG_N, ARG_A, ARG_SELECTION, ARG_D, ARG_V,
                              ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_IFAIL, ARG_INFO},
                             .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | PROBED | MULTI_GPU,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .netlib = "sep"};

const Record SYGV_record = {
    "syev",
    "sygv",
    "hegv",
    {ARG_ITYPE, ARG_JOBZ, ARG_UPLO, ARG_N, ARG_A, ARG_B, ARG_D, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_INFO},
    .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | DEFINITE_B | PROBED | MULTI_GPU,
    .lay_out = lay_out_eigen,
    .residual = eigen_residual_of,
    .netlib = "sg"};

const Record SYGVD_record = {"syev",
                             "sygvd",
                             "hegvd",
                             {ARG_ITYPE, ARG_JOBZ, ARG_UPLO, ARG_N, ARG_A, ARG_B, ARG_D, ARG_WORK, ARG_LWORK,
                              ARG_RWORK, ARG_LRWORK, ARG_IWORK, ARG_LIWORK, ARG_INFO},
                             .traits =
                                 EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | DEFINITE_B | PROBED | MULTI_GPU,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .netlib = "sg",
                             .fault_order = 13};

const Record SYGVX_record = {"syev",
                             "sygvx",
                             "hegvx",
                             {ARG_ITYPE, ARG_JOBZ, ARG_RANGE, ARG_UPLO, ARG_N, ARG_A, ARG_B, ARG_SELECTION,
                              ARG_D, ARG_V, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_IFAIL, ARG_INFO},
                             .traits =
                                 EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | DEFINITE_B | PROBED | MULTI_GPU,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .netlib = "sg"};

const Record SYGST_record = {"syev",
                             "sygst",
                             "hegst",
                             {ARG_ITYPE, ARG_UPLO, ARG_N, ARG_A, ARG_B, ARG_INFO},
                             .traits = EIGEN | UPPER_IS_ADJOINT | HERMITIAN_A | DEFINITE_B,
                             .lay_out = lay_out_eigen,
                             .residual = eigen_residual_of,
                             .fault_order = 9};

const Record STEDC_record = {"syev",
                             "stedc",
                             "stedc",
                             {ARG_JOBZ, ARG_N, ARG_D, ARG_E, ARG_V, ARG_WORK, ARG_LWORK, ARG_RWORK,
                              ARG_LRWORK, ARG_IWORK, ARG_LIWORK, ARG_INFO},
                             .traits = EIGEN | UPPER_IS_ADJOINT | PROBED,
                             .lay_out = lay_out_eigen,
                             .prepare = prepare_stedc,
                             .residual = eigen_residual_of,
                             .netlib = "sep",
                             .fault_order = 12};
