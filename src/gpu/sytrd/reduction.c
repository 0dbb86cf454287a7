#include "reduction.h"

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

static int64_t percent_for(Type type, Purpose purpose)
{
    if (type == COMPLEX64 && purpose == FOR_REFLECTORS)
        return TUNED(two_stage_chetrd_percent);
    return real_type(type) == REAL32 && purpose != FOR_VALUES ? TUNED(two_stage_single_percent) : 100;
}

bool two_stages_are_faster(const Call *call, Type type, int64_t n, Purpose purpose)
{
    const int64_t from[] = {TUNED(two_stage_values_from), TUNED(two_stage_vectors_from),
                            TUNED(two_stage_sytrd_from)};

    /* Two stages trade reading for flops, and Q2 is applied in double precision whatever the type. */
    if (card(call)->slow_doubles && (purpose != FOR_VALUES || real_type(type) == REAL64))
        return false;
    return n > band_width() && n >= from[purpose] * percent_for(type, purpose) / 100;
}

static Reduction carve_two(Call *call, Type type, int64_t n, int64_t z_columns)
{
    const TwoStages two = carve_two_stages(call, type, n);

    return (Reduction){two.band.a,
                       two.d,
                       two.e,
                       carve_for_q(call, type, n, z_columns),
                       true,
                       .two = two,
                       .exponents = scratch(call, INT32, 2, 1)};
}

static Matrix first_stage_v(const Reduction *r)
{
    const int64_t b = band_width();
    return block(r->a, b, 0, r->a.rows - b, r->a.rows - b);
}

static Matrix first_stage_tau(const Reduction *r)
{
    return rows(r->two.qr.tau, 0, r->a.rows - band_width());
}

static ReductionQ carve_q_in(Call *call, const Reduction *r, Matrix square)
{
    return carve_formed_q(call, first_stage_v(r), first_stage_tau(r), r->two.band, square, STREAMS - 1);
}

/* With the identity for a first reflector, Q has all n rows, and its products are aligned. */
static Reduction carve_one(Call *call, Type type, int64_t n, int64_t z_columns)
{
    const OneStage one = carve_one_stage(call, type, n, ALL_COLUMNS);
    Reduction r = {one.whole.a, one.whole.d, one.whole.e, carve_padded(call, type, n, z_columns), .one = one};

    if (z_columns > 0)
        r.q = carve_reduction_q(call, block(one.padded, 0, 0, n, n), one.taus, (Band){0}, z_columns);
    return r;
}

Reduction carve_reduction(Call *call, Type type, int64_t n, int64_t z_columns, bool may_form_q,
                          bool in_two_stages)
{
    Reduction r = (in_two_stages ? carve_two : carve_one)(call, type, n, z_columns);

    if (!in_two_stages || z_columns == 0)
        return r;
    if (may_form_q && is_worth_forming(call, first_stage_v(&r), r.two.band, z_columns, 1))
        r.q = carve_q_in(call, &r, carve_for_q(call, type, n, n));
    else
        r.q = carve_reduction_q(call, first_stage_v(&r), first_stage_tau(&r), r.two.band, z_columns);
    return r;
}

Reduction carve_reduction_with_q(Call *call, Type type, int64_t n)
{
    Reduction r = carve_two(call, type, n, n);

    r.q = carve_q_in(call, &r, r.z);
    return r;
}

void prepare_reduction(Call *call, const Reduction *r)
{
    if (r->in_two_stages) {
        prepare_two_stages(call, &r->two);
        clear_below_for_q(call, r->z);
        return;
    }
    prepare_one_stage(call, &r->one);
    if (is_empty(r->z))
        return;
    clear_padding(call, r->z);
    clear_padding(call, r->one.padded);
    clear(call, columns(r->q.first.v, 0, 1));
    clear(call, rows(r->q.first.tau, 0, 1));
}

/* Two stages mix each row with a whole band of others, and one stage only with the next. That shows in the
 * small eigenvalues if the rows differ much in size. */
bool accept_matrix(Call *call, const Reduction *r)
{
    enum { MOST_GRADING = 6 };

    if (!r->in_two_stages)
        return true;
    mirror_lower(call, r->a);
    return grading_of(call, r->a, false, r->exponents) <= MOST_GRADING;
}

void reduce(Call *call, const Reduction *r)
{
    if (!r->in_two_stages) {
        reduce_in_one_stage(call, &r->one, NULL);
        return;
    }
    reduce_to_band(call, &r->two);
    chase_and_form(call, on_stream(call, STREAMS - 2),
                   &(Chase){r->two.band, .d = r->d, r->e, r->two.messages, r->two.parked}, &r->q, 1);
}
