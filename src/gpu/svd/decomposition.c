#include "decomposition.h"

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/kernels.h"
#include "kernels.h"
#include "qr_first.h"

static bool multiplies_by_q(const SvdShape *s)
{
    return s->qr_first && !s->leaves_q_out && s->columns[LEFT] > 0;
}

static Side in_core(const SvdShape *s, Side side)
{
    return s->of_adjoint ? !side : side;
}

bool plan_two_stages(Call *call, SvdShape *s)
{
    s->in_two_stages = band_is_faster(call, s->a.type, s->a.cols, s->columns[LEFT] + s->columns[RIGHT] > 0);
    return s->in_two_stages;
}

/* With fewer new rows than R has, most of the work would be on R. */
bool plan_row_blocks(Call *call, const Problem *p, void (*carve)(Call *, const Problem *, void *),
                     Decomposition *w)
{
    SvdShape *const s = &w->shape;
    const int64_t least = s->qr_first && !multiplies_by_q(s) ? min(2 * s->a.cols, s->a.rows) : s->a.rows;
    const uint64_t room = TUNED(forced_slab_panels) ? 0 : arena_room(call);

    for (; s->height > least; s->height = max(s->height / 2, least)) {
        carve(call, p, w);
        if (measure_carving(call) <= room)
            break;
    }
    return true;
}

static Matrix carve_vectors(Call *call, const SvdShape *s, Side side)
{
    const int64_t n = s->a.cols, height = side == LEFT && !s->leaves_q_out ? s->a.rows : n;
    return carve_for_q(call, s->a.type, height, s->columns[side]);
}

void carve_decomposition(Call *call, UNUSED const Problem *p, void *workspace)
{
    Decomposition *const w = workspace;
    const SvdShape *const s = &w->shape;
    const Type type = s->a.type;
    const int64_t m = s->height, n = s->a.cols;
    const int64_t columns_in_core[] = {s->columns[in_core(s, LEFT)], s->columns[in_core(s, RIGHT)]};

    if (s->qr_first)
        w->qr = carve_qr(call,
                         (QrShape){type, m, n + s->nrhs, n, qr_panel_width(m, n), max(n + s->nrhs, p->nrhs)});
    if (multiplies_by_q(s))
        w->q = carve_factored_q(call, columns(w->qr.a, 0, n), w->qr.tau, s->columns[LEFT]);
    w->core = carve_bidiagonalization(call, type, s->qr_first ? n : m, n, columns_in_core, s->is_sure,
                                      s->in_two_stages);
    w->values = carve_singular_values(call, w->core.d, w->core.e);
    w->division = carve_bidiagonal_division(
        call, w->core.d, w->core.e, s->columns[LEFT] + s->columns[RIGHT] > 0, columns_in_core[LEFT] > 0);
    for (Side side = LEFT; side <= RIGHT; side++)
        w->z[side] = carve_vectors(call, s, side);
    w->exponents = scratch(call, INT32, 2, 1);
    w->row_exponents = scratch(call, INT32, s->qr_first ? 2 + m : 0, 1);
}

bool load_and_reduce(Call *call, const Decomposition *w, Matrix b, double *unit)
{
    const SvdShape *const s = &w->shape;
    Call *const beside = on_stream(call, FIRST_BACKGROUND + 1);
    const bool forms_beside = multiplies_by_q(s) && s->is_sure;
    Sizes sizes;

    if (s->qr_first) {
        sizes = load_r(
            call, &(QrFirst){s->a, w->qr, w->core.a, w->exponents, w->row_exponents, s->in_two_stages}, b);
    } else {
        await(call, upload(call, s->a, w->core.a, WHOLE));
        sizes.is_graded = is_graded(call, w->core.a, w->exponents);
        sizes.unit = normalize(call, &w->core.a, 1, rows(w->exponents, 0, 1));
    }
    if (s->in_two_stages && sizes.is_graded)
        return false;
    if (s->of_adjoint) {
        transpose(call, w->core.a, w->core.a, ABOVE_DIAGONAL, CONJUGATE);
        clear_upper(call, corner(w->core.a, 0, 1));
    }
    begin_bidiagonalization(call, &w->core, sizes.is_graded);
    if (forms_beside) {
        follow(beside, call);
        form_factors(beside, &w->q);
    }
    finish_bidiagonalization(call, &w->core);
    if (forms_beside)
        follow(call, beside);
    *unit = sizes.unit;
    return true;
}

/* z := the vectors of the bidiagonal matrix, which is taken to go on with zeros. */
static void start_vectors(Call *call, const Decomposition *w, Side side, Range wanted, Matrix z)
{
    const int64_t n = w->shape.a.cols, count = min(wanted.end - wanted.first, z.cols);

    clear(call, corner(z, n, 0));
    clear_below_for_q(call, z);
    clear(call, block(z, 0, count, n, z.cols - count));
    set_upper_to_identity(call, corner(z, n, count));
    form_vectors(call, &w->division, in_core(&w->shape, side) == LEFT ? LEFT_VECTORS : RIGHT_VECTORS,
                 wanted.first, block(z, 0, 0, n, count));
}

static int64_t run_width(const Decomposition *w, int64_t columns)
{
    const int64_t of_core = max(w->core.q[LEFT].first.run, w->core.q[RIGHT].first.run);

    return min(TUNED(multiply_columns),
               multiplies_by_q(&w->shape) ? divide_up(columns, TUNED(svd_tall_runs)) : min(of_core, columns));
}

static Matrix run_at(Matrix z, int64_t j, int64_t width)
{
    return columns(z, min(j, z.cols), max(min(width, z.cols - j), 0));
}

/* The sides are transformed on two streams. A run goes back while the next is transformed. */
void find_vectors(Call *call, const Decomposition *w, Range wanted, const int64_t counts[2],
                  const HostMatrix hosts[2])
{
    const SvdShape *const s = &w->shape;
    const Side leader = s->left_leads ? LEFT : RIGHT;
    const Matrix z[] = {columns(w->z[LEFT], 0, counts[LEFT]), columns(w->z[RIGHT], 0, counts[RIGHT])};
    const int64_t most = max(counts[LEFT], counts[RIGHT]), width = run_width(w, most),
                  found = wanted.end - wanted.first;
    const int64_t heights[] = {w->core.a.rows, w->core.a.cols};
    Call *const calls[] = {on_stream(call, FIRST_BACKGROUND), call};

    divide_and_conquer(call, &w->division);
    for (Side side = LEFT; side <= RIGHT; side++)
        if (counts[side] > 0) {
            start_vectors(call, w, side, wanted, z[side]);
            follow(calls[side], call);
            begin_product(calls[side], NULL, &w->core.q[in_core(s, side)], run_at(z[side], 0, found));
        }
    if (multiplies_by_q(s) && !s->is_sure && counts[LEFT] > 0)
        form_factors(calls[LEFT], &w->q);

    for (int64_t j = 0; j < most; j += width) {
        const Matrix runs[] = {run_at(z[LEFT], j, width), run_at(z[RIGHT], j, width)};

        for (Side side = LEFT; side <= RIGHT; side++)
            if (!is_empty(runs[side]))
                finish_product(calls[side], &w->core.q[in_core(s, side)],
                               rows(runs[side], 0, heights[in_core(s, side)]));
        if (multiplies_by_q(s))
            multiply_by_q(calls[LEFT], &w->q, PLAIN, runs[LEFT]);
        follow(call, calls[LEFT]);
        choose_signs_in_pairs(call, run_at(runs[leader], 0, found - j), runs[!leader]);
        for (Side side = LEFT; side <= RIGHT; side++)
            if (hosts[side].cols > 0)
                download(call, runs[side], host_block(hosts[side], 0, j, runs[side].rows, runs[side].cols),
                         WHOLE);
    }
}
