/* The records of the singular value decomposition, and of the least squares that go by it. U is B, VT is V,
 * and S is D. */
#include <math.h>
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"
#include "svd.h"

static int least_for_gesdd(Shape s, int k, int l)
{
    const bool is_long = l >= (is_complex(s.precision) ? 17 * k / 9 : 11 * k / 6);
    const int squares = (is_long && s.jobu != 'N') + (s.jobu == 'O');

    if (is_complex(s.precision))
        return squares * k * k + 2 * k + (!is_long ? l : s.jobu == 'A' ? most(k, l - k) : k);
    const int merges = s.jobu == 'N' ? 7 * k : 3 * k * k + 4 * k;
    if (!is_long)
        return 3 * k + most(l, merges + squares * k * k);
    return squares * k * k + (s.jobu == 'N' ? merges + k : most(merges + 3 * k, s.jobu == 'A' ? k + l : 0));
}

static int least_work(Shape s, int k, int l)
{
    const bool is_long = l >= 8 * k / 5, has_rwork = is_complex(s.precision);
    const int levels = most((int)log2(k / 26.0) + 1, 0), reduced = is_long && s.m >= s.n ? k : l;

    switch (s.routine) {
    case GESDD:
        return least_for_gesdd(s, k, l);
    case GESVD:
        l = is_long && job_for_side(s, s.m < s.n) == 'N' ? k : l;
        return has_rwork ? 2 * k + l : most(3 * k + l, 5 * k);
    case GESVDX:
        return is_long     ? k * (has_rwork ? k + 5 : 3 * k + 20)
               : has_rwork ? 3 * k + l
                           : most(k * (2 * k + 19), 4 * k + l);
    case GELSD:
        return has_rwork ? 2 * k + most(reduced, k * s.nrhs)
                         : 3 * k + most(s.m >= s.n ? reduced : k, k * (59 + 8 * levels + s.nrhs) + 676);
    case GELSS:
        return has_rwork ? 2 * k + most(l, s.nrhs) : most(3 * k + most(reduced, s.nrhs), 5 * k);
    default:
        return k * (3 * k + 6);
    }
}

/* RWORK and IWORK have no lengths to check, and these are enough for any of the routines. */
static int lay_out_workspaces(Call *call, Shape s)
{
    const int k = least(s.m, s.n), l = most(s.m, s.n), integers = 50 * k;
    const int reals = takes(s, ARG_RWORK) ? k * (s.routine == GESDD    ? 5 * k + 2 * l + 7
                                                 : s.routine == GESVDX ? 2 * k + 17
                                                                       : 200 + s.nrhs) +
                                                77 * s.nrhs + 676
                                          : 0;

    lay_out_results(call, RWORK, reals, reals);
    lay_out_results(call, IWORK, integers, integers);
    return least_work(s, k, l);
}

static int lay_out_svd(Call *call, Shape s)
{
    const int k = least(s.m, s.n), count = takes(s, ARG_RANGE) && s.range == 'I' ? s.iu - s.il + 1 : k;

    if (s.routine == BDSDC) {
        lay_out_in_place(call, D, false, whole(k, 1));
        lay_out_in_place(call, E, false, whole(k - 1, 1));
    } else {
        lay_out_in_place(call, A, false, whole(s.m, s.n));
        lay_out_results(call, D, k, count);
    }
    for (int right = 0; right < 2; right++) {
        const int job = job_for_side(s, right), length = right ? s.n : s.m,
                  vectors = job == 'A' ? length : count;
        if (job != 'N' && job != 'O')
            lay_out(call, right ? V : B, false, NOTHING,
                    right ? whole(vectors, length) : whole(length, vectors));
    }
    return lay_out_workspaces(call, s);
}

static int lay_out_least_squares(Call *call, Shape s)
{
    lay_out_in_place(call, A, false, whole(s.m, s.n));
    lay_out(call, B, false, whole(s.m, s.nrhs), whole(most(s.m, s.n), s.nrhs));
    lay_out_results(call, D, least(s.m, s.n), least(s.m, s.n));
    return lay_out_workspaces(call, s);
}

static double solution_residual(const Call *before, const Call *after)
{
    return worse(svd_residual(before, after), least_squares_error(before, after));
}

/* The vectors' signs are free, and so are the rows of B below a solution. */
static double distance(const Call *before, const Call *after, const Call *reference)
{
    const Shape s = before->shape;
    const Dense values = singular_values_of(after), expected = singular_values_of(reference);

    if (after->found != reference->found)
        return INFINITY;
    return worse(distance_in(values, expected, whole(values.m, 1)),
                 takes(s, ARG_NRHS) ? distance_in(view(after, B), view(reference, B), whole(s.n, s.nrhs))
                                    : 0);
}

static void scale_diagonals(Call *call, double factor)
{
    multiply_by(view(call, D), factor);
    multiply_by(view(call, E), factor);
}

const Record GESDD_record = {
    "svd",
    "gesdd",
    "gesdd",
    {ARG_JOBU, ARG_M, ARG_N, ARG_A, ARG_D, ARG_B, ARG_V, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_INFO},
    .traits = PROBED | OUT_OF_CORE,
    .lay_out = lay_out_svd,
    .residual = svd_residual,
    .netlib = "svd",
    .fault_order = 11,
    .jobs = "SS AA OO NN",
    .distance = distance};

const Record GESVD_record = {
    "svd",
    "gesvd",
    "gesvd",
    {ARG_JOBU, ARG_JOBVT, ARG_M, ARG_N, ARG_A, ARG_D, ARG_B, ARG_V, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_INFO},
    .traits = PROBED | OUT_OF_CORE,
    .lay_out = lay_out_svd,
    .residual = svd_residual,
    .netlib = "svd",
    .jobs = "SS ON NO",
    .distance = distance};

const Record GESVDX_record = {"svd",
                              "gesvdx",
                              "gesvdx",
                              {ARG_JOBU, ARG_JOBVT, ARG_RANGE, ARG_M, ARG_N, ARG_A, ARG_SELECTION, ARG_D,
                               ARG_B, ARG_V, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_INFO},
                              .traits = PROBED | OUT_OF_CORE,
                              .lay_out = lay_out_svd,
                              .residual = svd_residual,
                              .netlib = "svd",
                              .jobs = "VV",
                              .distance = distance};

const Record BDSDC_record = {"svd",
                             "bdsdc",
                             "bdsdc",
                             {ARG_UPLO, ARG_JOBU, ARG_N, ARG_D, ARG_E, ARG_B, ARG_V, ARG_UNUSED, ARG_UNUSED,
                              ARG_WORK, ARG_IWORK, ARG_INFO},
                             .traits = PROBED | REAL_ONLY | AS_STORED,
                             .lay_out = lay_out_svd,
                             .residual = svd_residual,
                             .netlib = "svd",
                             .fault_order = 5,
                             .scale = scale_diagonals,
                             .jobs = "II NN",
                             .distance = distance};

const Record GELSD_record = {"svd",
                             "gelsd",
                             "gelsd",
                             {ARG_M, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_D, ARG_RCOND, ARG_RANK, ARG_WORK,
                              ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_INFO},
                             .traits = PROBED | OUT_OF_CORE,
                             .lay_out = lay_out_least_squares,
                             .residual = solution_residual,
                             .netlib = "LS",
                             .fault_order = 7,
                             .jobs = "NN",
                             .distance = distance};

const Record GELSS_record = {"svd",
                             "gelss",
                             "gelss",
                             {ARG_M, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_D, ARG_RCOND, ARG_RANK, ARG_WORK,
                              ARG_LWORK, ARG_RWORK, ARG_INFO},
                             .traits = PROBED | OUT_OF_CORE,
                             .lay_out = lay_out_least_squares,
                             .residual = solution_residual,
                             .netlib = "LS",
                             .jobs = "NO",
                             .distance = distance};
