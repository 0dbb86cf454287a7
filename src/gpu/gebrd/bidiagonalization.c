#include "bidiagonalization.h"

#include "gpu/runtime/arena.h"
#include "gpu/runtime/copies.h"

/* Two stages trade reading for flops, and the chase's reflectors are applied in double precision whatever the
 * type. */
bool band_is_faster(const Call *call, Type type, int64_t n, bool with_vectors)
{
    if (card(call)->slow_doubles && (with_vectors || real_type(type) == REAL64))
        return false;
    return n > band_width() && n >= TUNED(two_stage_svd_from);
}

static Bidiagonalization carve_two(Call *call, Type type, int64_t m, int64_t n, const int64_t columns[2],
                                   bool is_sure)
{
    const BandReduction two = carve_band_reduction(call, type, m, n);
    Bidiagonalization r = {two.a, two.d, two.e, true, .two = two};

    for (Side side = LEFT; side <= RIGHT; side++) {
        const Qr *const qr = &two.sides[side].qr;
        const int64_t k = side == LEFT ? n : n - band_width();
        const Matrix v = block(qr->a, 0, 0, side == LEFT ? m : k, k), tau = rows(qr->tau, 0, k);
        const Band band = two.sides[side].band;

        if (is_sure &&
            is_worth_forming(call, v, band, columns[side], (columns[LEFT] > 0) + (columns[RIGHT] > 0)))
            r.q[side] = carve_formed_q(call, v, tau, band, carve_for_q(call, type, n, n),
                                       side == LEFT ? FIRST_BACKGROUND : STREAMS - 1);
        else if (columns[side] > 0)
            r.q[side] = carve_reduction_q(call, v, tau, band, columns[side]);
    }
    return r;
}

/* With the identity for a first reflector, P has all n rows, and its products are aligned. */
static Bidiagonalization carve_one(Call *call, Type type, int64_t m, int64_t n, const int64_t columns[2])
{
    const Gebrd one = carve_gebrd(call, type, m, n);
    Bidiagonalization r = {one.panel.a, one.results.d, one.results.e, .one = one};

    if (columns[LEFT] > 0)
        r.q[LEFT] = carve_reduction_q(call, r.a, one.results.tauq, (Band){0}, columns[LEFT]);
    if (columns[RIGHT] > 0)
        r.q[RIGHT] = carve_reduction_q(call, carve_padded(call, type, n, n), rows(one.taups, 0, n), (Band){0},
                                       columns[RIGHT]);
    return r;
}

Bidiagonalization carve_bidiagonalization(Call *call, Type type, int64_t m, int64_t n,
                                          const int64_t columns[2], bool is_sure, bool in_two_stages)
{
    return in_two_stages ? carve_two(call, type, m, n, columns, is_sure)
                         : carve_one(call, type, m, n, columns);
}

void begin_bidiagonalization(Call *call, const Bidiagonalization *r, bool graded)
{
    const Matrix p = r->q[RIGHT].first.v;

    if (r->in_two_stages) {
        reduce_to_upper_band(call, &r->two);
        return;
    }
    run_gebrd(call, &r->one, graded);
    clear_padding(call, r->a);
    if (is_empty(p))
        return;
    clear(call, columns(p, 0, 1));
    clear_padding(call, p);
    transpose(call, rows(r->a, 0, p.cols - 1), corner(p, 0, 1), EVERYWHERE, CONJUGATE);
}

void finish_bidiagonalization(Call *call, const Bidiagonalization *r)
{
    const BandReduction *const w = &r->two;
    const Chase chase = {w->sides[RIGHT].band, w->sides[LEFT].band, w->d, w->e, w->messages, w->parked};

    if (r->in_two_stages)
        chase_and_form(call, NULL, &chase, r->q, 2);
}
