/* The records of the routines that iterate: hseqr and the drivers. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "inputs.h"
#include "schur.h"
#include "support/input.h"
#include "support/products.h"
#include "vectors.h"

static void lay_out_vectors(Call *call, Slot slot, char job)
{
    if (job != 'N')
        lay_out(call, slot, false, NOTHING, whole(call->shape.n, call->shape.n));
}

static int lay_out_hseqr(Call *call, Shape s)
{
    lay_out(call, A, false, band(s.n, s.n, -FAR, 1), whole(s.n, s.n));
    lay_out_eigenvalues(call);
    if (s.compz == 'V')
        lay_out_in_place(call, V, false, whole(s.n, s.n));
    else
        lay_out_vectors(call, V, s.compz);
    return s.n;
}

/* The subdiagonal is as large as a dense random matrix's reduction leaves it. With a uniform one, the
 * eigenvalues would be ill-conditioned. */
static void prepare_hseqr(Call *call, uint64_t *state)
{
    const Shape s = call->shape;
    const Dense h = view(call, A);

    for (int j = s.ilo - 1; j < s.ihi - 1; j++)
        set(h, j + 1, j, get(h, j + 1, j) / cabs(get(h, j + 1, j)) * sqrt((s.ihi - 1 - j) / 2.0));
    clear_outside_ilo_and_ihi(call);
    if (s.compz == 'V')
        make_unitary(view(call, V), s.ilo - 1, s.ihi, *state);
}

/* Without the Schur form, Z can only be held to being unitary. */
static double hseqr_residual(const Call *before, const Call *after)
{
    const Dense z = view(after, V);

    if (toupper(before->shape.job) == 'S')
        return schur_error(before, after);
    return worse(trace_error(before, after), z.n > 0 ? skew_of(z) : 0);
}

static int64_t is_negative_float(const void *re, const void *im)
{
    (void)im;
    return *(const float *)re < 0;
}

static int64_t is_negative_double(const void *re, const void *im)
{
    (void)im;
    return *(const double *)re < 0;
}

/* RWORK and IWORK have no lengths to check, and these are enough for any of the drivers. */
static void lay_out_driver(Call *call, Shape s)
{
    lay_out_in_place(call, A, false, whole(s.n, s.n));
    lay_out_eigenvalues(call);
    lay_out_results(call, RWORK, 2 * s.n, 2 * s.n);
    lay_out_results(call, IWORK, 2 * s.n, 2 * s.n);
}

/* It selects the left half-plane. */
static int lay_out_gees(Call *call, Shape s)
{
    lay_out_driver(call, s);
    lay_out_vectors(call, V, s.compz);
    call->selector = real_precision(s.precision) == SINGLE ? is_negative_float : is_negative_double;
    return (is_complex(s.precision) ? 2 : 3) * s.n;
}

static double gees_residual(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const bool sorts = toupper(s.sort) == 'S';
    bool in_order = after->found >= 0 && after->found <= (sorts ? s.n : 0);

    for (int j = 0; j < s.n && sorts; j++)
        in_order &= (creal(eigenvalue_at(after, j)) < 0) == (j < after->found);
    return in_order ? schur_error(before, after) : INFINITY;
}

static int lay_out_geev(Call *call, Shape s)
{
    lay_out_driver(call, s);
    lay_out_vectors(call, B, s.jobvl);
    lay_out_vectors(call, V, s.jobvr);
    return (is_complex(s.precision) ? 2 : s.jobvl == 'N' && s.jobvr == 'N' ? 3 : 4) * s.n;
}

static double geev_residual(const Call *before, const Call *after)
{
    const int n = before->shape.n;
    const double error = trace_error(before, after);

    if (!isfinite(error))
        return error;
    Number *const values = new_vector(n);
    for (int j = 0; j < n; j++)
        values[j] = eigenvalue_at(after, j);
    const double of_vectors = eigenvector_error(before, after, values, n);
    free(values);
    return worse(error, of_vectors);
}

static int lay_out_geevx(Call *call, Shape s)
{
    const bool of_values = s.sense == 'E' || s.sense == 'B', of_vectors = s.sense == 'V' || s.sense == 'B';
    const int for_geev = lay_out_geev(call, s);

    lay_out_results(call, SCALE, s.n, s.n);
    lay_out_results(call, ABNRM, 1, 1);
    lay_out_results(call, RCONDE, s.n, of_values ? s.n : 0);
    lay_out_results(call, RCONDV, s.n, of_vectors ? s.n : 0);
    call->shape.ilo = call->shape.ihi = -99;
    if (of_vectors)
        return s.n * (s.n + (is_complex(s.precision) ? 2 : 6));
    return is_complex(s.precision) ? for_geev : for_geev - s.n;
}

static double geevx_residual(const Call *before, const Call *after)
{
    const Shape s = after->shape;
    const bool has_schur_form = view(after, B).n > 0 || view(after, V).n > 0 || toupper(s.sense) != 'N';

    if (s.ilo < 1 || s.ilo > s.ihi || s.ihi > s.n || (has_schur_form && !is_schur_form(view(after, A))))
        return INFINITY;
    return geev_residual(before, after);
}

static double geevx_distance(const Call *before, const Call *after, const Call *reference)
{
    return worse(balancing_distance(after, reference), eigenvalue_distance(before, after, reference));
}

const Record HSEQR_record = {
    "geev",
    "hseqr",
    "hseqr",
    {ARG_JOB, ARG_COMPZ, ARG_N, ARG_ILO, ARG_IHI, ARG_A, ARG_W, ARG_WI, ARG_V, ARG_WORK, ARG_LWORK, ARG_INFO},
    .traits = PROBED,
    .lay_out = lay_out_hseqr,
    .prepare = prepare_hseqr,
    .residual = hseqr_residual,
    .netlib = "nep",
    .fault_order = 4,
    .scale = scale_by_root,
    .options = "SV",
    .distance = eigenvalue_distance};

const Record GEES_record = {"geev",
                            "gees",
                            "gees",
                            {ARG_COMPZ, ARG_SORT, ARG_SELECTOR, ARG_N, ARG_A, ARG_RANK, ARG_W, ARG_WI, ARG_V,
                             ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_BWORK, ARG_INFO},
                            .traits = PROBED,
                            .lay_out = lay_out_gees,
                            .residual = gees_residual,
                            .netlib = "ed",
                            .fault_order = 4,
                            .options = "VN VS",
                            .distance = eigenvalue_distance};

const Record GEEV_record = {"geev",
                            "geev",
                            "geev",
                            {ARG_JOBVL, ARG_JOBVR, ARG_N, ARG_A, ARG_W, ARG_WI, ARG_B, ARG_V, ARG_WORK,
                             ARG_LWORK, ARG_RWORK, ARG_INFO},
                            .traits = PROBED,
                            .lay_out = lay_out_geev,
                            .residual = geev_residual,
                            .netlib = "ed",
                            .fault_order = 4,
                            .options = "NV",
                            .distance = eigenvalue_distance};

const Record GEEVX_record = {"geev",
                             "geevx",
                             "geevx",
                             {ARG_BALANC, ARG_JOBVL,  ARG_JOBVR, ARG_SENSE, ARG_N,     ARG_A,     ARG_W,
                              ARG_WI,     ARG_B,      ARG_V,     ARG_ILO,   ARG_IHI,   ARG_SCALE, ARG_ABNRM,
                              ARG_RCONDE, ARG_RCONDV, ARG_WORK,  ARG_LWORK, ARG_RWORK, ARG_IWORK, ARG_INFO},
                             .traits = PROBED | REAL_IWORK,
                             .lay_out = lay_out_geevx,
                             .residual = geevx_residual,
                             .netlib = "ed",
                             .options = "BVVN",
                             .distance = geevx_distance};
