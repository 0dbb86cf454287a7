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

static Bidiagonalization carve_two(Call *call, Type type, int64_t m, int64_t n, const int64_t columns[2])
{
    const BandReduction two = carve_band_reduction(call, type, m, n);
    Bidiagonalization r = {two.a, two.d, two.e, true, .two = two};

    for (Side side = LEFT; side <= RIGHT; side++) {
        const Qr *const qr = &two.sides[side].qr;
        const int64_t k = side == LEFT ? n : n - band_width();

        if (columns[side] == 0)
            continue;
        r.q[side] =
            carve_first_stage_q(call, block(qr->a, 0, 0, side == LEFT ? m : k, k), rows(qr->tau, 0, k),
                                columns[side], (columns[LEFT] > 0) + (columns[RIGHT] > 0));
        r.diamonds[side] = scratch(call, REAL64, bulge_product_work(type, n), 1);
    }
    return r;
}

/* With the identity for a first reflector, P has all n rows, and its products are aligned. */
static Bidiagonalization carve_one(Call *call, Type type, int64_t m, int64_t n, const int64_t columns[2])
{
    const Gebrd one = carve_gebrd(call, type, m, n);
    Bidiagonalization r = {one.panel.a, one.results.d, one.results.e, .one = one};

    if (columns[LEFT] > 0)
        r.q[LEFT] = carve_first_stage_q(call, r.a, one.results.tauq, columns[LEFT], 0);
    if (columns[RIGHT] > 0)
        r.q[RIGHT] = carve_first_stage_q(call, carve_padded(call, type, n, n), rows(one.taups, 0, n),
                                         columns[RIGHT], 0);
    return r;
}

Bidiagonalization carve_bidiagonalization(Call *call, Type type, int64_t m, int64_t n,
                                          const int64_t columns[2], bool in_two_stages)
{
    return (in_two_stages ? carve_two : carve_one)(call, type, m, n, columns);
}

static void reduce_in_two_stages(Call *call, const Bidiagonalization *r)
{
    const BandReduction *const w = &r->two;

    reduce_to_upper_band(call, w);
    for (Side side = LEFT; side <= RIGHT; side++)
        set_reflectors_aside(call, &r->q[side]);
    chase_bulges_to_bidiagonal(call, w->sides[LEFT].band, w->sides[RIGHT].band, w->d, w->e, w->messages,
                               w->parked);
    for (Side side = LEFT; side <= RIGHT; side++)
        form_beside_chase(call, &r->q[side]);
}

void bidiagonalize(Call *call, const Bidiagonalization *r, bool graded)
{
    const Matrix p = r->q[RIGHT].factored.v;

    if (r->in_two_stages) {
        reduce_in_two_stages(call, r);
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

/* The first stage's factors overwrite some of the chase's reflectors. */
void begin_side(Call *call, const Bidiagonalization *r, Side side, Matrix z)
{
    if (r->in_two_stages && !is_empty(z))
        multiply_by_bulge_reflectors(call, NULL, r->two.sides[side].band, rows(z, 0, r->a.cols), false,
                                     r->diamonds[side]);
    prepare_first_stage_q(call, &r->q[side]);
}

void finish_side(Call *call, const Bidiagonalization *r, Side side, Matrix z)
{
    const int64_t height = r->q[side].factored.v.rows;
    multiply_by_first_stage_q(call, &r->q[side], rows(z, side == LEFT ? 0 : r->a.cols - height, height));
}
