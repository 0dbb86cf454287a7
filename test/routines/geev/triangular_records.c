/* The records of the routines that are given a Schur form: trevc3 and trsen. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "schur.h"
#include "support/input.h"
#include "support/products.h"
#include "vectors.h"

/* The sizes of arrays depend on T's blocks and on SELECT, so those go by a pattern. It has blocks of each
 * size next to each other. */
static int planned_width(Shape s, int j)
{
    return !is_complex(s.precision) && (j % 7 == 1 || j % 7 == 3) && j + 1 < s.n ? 2 : 1;
}

static bool is_planned_selected(Shape s, int j)
{
    return j % 3 != 0 || j == s.n - 1;
}

static int planned_count(Shape s)
{
    int count = 0;

    for (int j = 0; j < s.n; j += planned_width(s, j))
        count += is_planned_selected(s, j) * planned_width(s, j);
    return count;
}

/* As in a dense random matrix's Schur form, the eigenvalues fill a disc whose radius grows as the root of n.
 */
static void make_schur_form(Call *call, uint64_t *state)
{
    const Shape s = call->shape;
    const Dense t = view(call, A);

    for (int j = 0; j < s.n; j++)
        for (int i = j + 1; i < rows_in(call->arrays[A].read, j).end; i++)
            set(t, i, j, 0);
    for (int j = 0; j < s.n; j += planned_width(s, j)) {
        set(t, j, j, get(t, j, j) * sqrt(s.n));
        call->ipiv[j] = is_planned_selected(s, j);
        if (planned_width(s, j) == 2) {
            set(t, j + 1, j + 1, get(t, j, j));
            set(t, j, j + 1, get(t, j, j + 1) * sqrt(s.n));
            set(t, j + 1, j, -get(t, j, j + 1) * exp2(uniform(state)));
        }
    }
    for (Slot slot = B; slot <= V; slot++)
        if (call->arrays[slot].read.n > 0)
            make_unitary(view(call, slot), 0, s.n, *state);
}

/* Returns how many there are. Either element of SELECT selects a pair. */
static int list_eigenvalues(const Call *before, bool all, Number *values)
{
    const Dense t = view(before, A);
    int count = 0;

    for (int j = 0; j < t.n; j++) {
        const int other = j + begins_pair(t, j) - begins_pair(t, j - 1);
        if (all || before->ipiv[j] || before->ipiv[other])
            values[count++] = diagonal_eigenvalue(t, j);
    }
    return count;
}

/* The complex routine may change T while it works. */
static int lay_out_trevc3(Call *call, Shape s)
{
    const bool is_real = !is_complex(s.precision);
    const Region t = band(s.n, s.n, -FAR, is_real);

    call->shape.mm = s.howmny == 'S' ? planned_count(s) : s.n;
    lay_out(call, A, false, t, is_real ? NOTHING : t);
    for (Slot slot = B; slot <= V; slot++)
        if (s.side != (slot == B ? 'R' : 'L'))
            lay_out(call, slot, false, s.howmny == 'B' ? whole(s.n, s.n) : NOTHING,
                    whole(s.n, call->shape.mm));
    call->lrwork = s.n;
    lay_out_results(call, RWORK, s.n, s.n);
    return (is_real ? 3 : 2) * s.n;
}

static double trevc3_residual(const Call *before, const Call *after)
{
    Number *const values = new_vector(before->shape.n);
    const int count = list_eigenvalues(before, toupper(before->shape.howmny) != 'S', values);
    const bool has_kept_t = distance_in(view(after, A), view(before, A), before->arrays[A].read) == 0;
    const double error =
        has_kept_t && after->found == count ? eigenvector_error(before, after, values, count) : INFINITY;

    free(values);
    return error;
}

/* A vector's sign or phase is free, and its residual says the rest. */
static double trevc3_distance(const Call *before, const Call *after, const Call *reference)
{
    const bool same =
        after->found == reference->found && memcmp(after->ipiv, reference->ipiv, pivot_bytes(before)) == 0;
    return same ? 0 : INFINITY;
}

static int lay_out_trsen(Call *call, Shape s)
{
    const int coupling = most(planned_count(s) * (s.n - planned_count(s)), 1);
    const bool wants_s = s.job == 'E' || s.job == 'B', wants_sep = s.job == 'V' || s.job == 'B';

    lay_out_in_place(call, A, false, whole(s.n, s.n));
    if (s.compz == 'V')
        lay_out_in_place(call, V, false, whole(s.n, s.n));
    lay_out_eigenvalues(call);
    lay_out_results(call, RCONDE, 1, wants_s);
    lay_out_results(call, RCONDV, 1, wants_sep);
    call->liwork = wants_sep ? coupling : 1;
    lay_out_results(call, IWORK, call->liwork, call->liwork);
    return wants_sep ? 2 * coupling : wants_s ? coupling : is_complex(s.precision) ? 1 : s.n;
}

static double trsen_residual(const Call *before, const Call *after)
{
    Number *const selected = new_vector(before->shape.n);
    const int count = list_eigenvalues(before, false, selected);
    const double distance = distance_from(after, selected, count) / input_norm(before);

    free(selected);
    return after->found == count ? worse(distance, schur_error(before, after)) : INFINITY;
}

const Record TREVC3_record = {"geev",
                              "trevc3",
                              "trevc3",
                              {ARG_SIDE, ARG_HOWMNY, ARG_SELECT, ARG_N, ARG_A, ARG_B, ARG_V, ARG_MM, ARG_RANK,
                               ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_LRWORK, ARG_INFO},
                              .lay_out = lay_out_trevc3,
                              .prepare = make_schur_form,
                              .residual = trevc3_residual,
                              .fault_order = 5,
                              .scale = scale_by_root,
                              .options = "RB LS",
                              .distance = trevc3_distance};

const Record TRSEN_record = {"geev",
                             "trsen",
                             "trsen",
                             {ARG_JOB, ARG_COMPZ, ARG_SELECT, ARG_N, ARG_A, ARG_V, ARG_W, ARG_WI, ARG_RANK,
                              ARG_RCONDE, ARG_RCONDV, ARG_WORK, ARG_LWORK, ARG_IWORK, ARG_LIWORK, ARG_INFO},
                             .traits = PROBED | GIVEN_PIVOTS | REAL_IWORK,
                             .lay_out = lay_out_trsen,
                             .prepare = make_schur_form,
                             .residual = trsen_residual,
                             .netlib = "ec",
                             .fault_order = 5,
                             .scale = scale_by_root,
                             .options = "NV",
                             .distance = eigenvalue_distance};
