#include "reduction.h"

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

static Matrix with_bulge_padding(const Reduction *r)
{
    return rows(r->z, 0, r->z.rows + (r->in_two_stages ? BULGE_PADDING : 0));
}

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

Reduction carve_reduction(Call *call, Type type, int64_t n, int64_t z_columns, bool in_two_stages)
{
    const int64_t b = band_width();
    Reduction r = {.in_two_stages = in_two_stages, .z = {.rows = n}};
    Matrix v, tau;

    if (r.in_two_stages) {
        r.two = carve_two_stages(call, type, n);
        r.a = r.two.band.a;
        r.d = r.two.d;
        r.e = r.two.e;
        r.exponents = scratch(call, INT32, 2, 1);
        v = block(r.a, b, 0, n - b, n - b);
        tau = rows(r.two.qr.tau, 0, n - b);
    } else {
        /* With the identity for a first reflector, Q has all n rows, and its products are aligned. */
        r.one = carve_one_stage(call, type, n, ALL_COLUMNS);
        r.a = r.one.whole.a;
        r.d = r.one.whole.d;
        r.e = r.one.whole.e;
        v = block(r.one.padded, 0, 0, n, n);
        tau = r.one.taus;
    }
    if (z_columns > 0) {
        r.z = rows(carve_padded(call, type, with_bulge_padding(&r).rows, z_columns), 0, n);
        r.q = carve_first_stage_q(call, v, tau, z_columns, in_two_stages);
        r.diamonds = scratch(call, REAL64, r.in_two_stages ? bulge_product_work(type, n) : 0, 1);
    }
    return r;
}

void prepare_reduction(Call *call, const Reduction *r)
{
    if (r->in_two_stages)
        prepare_two_stages(call, &r->two);
    else
        prepare_one_stage(call, &r->one);
    if (is_empty(r->z))
        return;
    clear(call, corner(with_bulge_padding(r), r->z.rows, 0));
    clear_padding(call, with_bulge_padding(r));
    if (!r->in_two_stages) {
        clear_padding(call, r->one.padded);
        clear(call, columns(r->q.factored.v, 0, 1));
        clear(call, rows(r->q.factored.tau, 0, 1));
    }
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
    set_reflectors_aside(call, &r->q);
    chase_bulges(call, r->two.band, r->d, r->e, r->two.messages, r->two.parked);
    form_beside_chase(call, &r->q);
}

/* Q1's factors overwrite some of Q2's reflectors. */
void begin_back_transformation(Call *call, const Reduction *r, Matrix z, bool is_identity)
{
    if (r->in_two_stages)
        multiply_by_bulge_reflectors(call, on_stream(call, FIRST_BACKGROUND), r->two.band, z, is_identity,
                                     r->diamonds);
    prepare_first_stage_q(call, &r->q);
}

void finish_back_transformation(Call *call, const Reduction *r, Matrix z)
{
    multiply_by_first_stage_q(call, &r->q, corner(z, z.rows - r->q.factored.v.rows, 0));
}
