#include "reduction_q.h"

#include "gpu/blas/blas.h"
#include "gpu/qr/kernels.h"
#include "gpu/runtime/arena.h"

Matrix carve_for_q(Call *call, Type type, int64_t m, int64_t n)
{
    return rows(carve_padded(call, type, m + BULGE_PADDING, n), 0, m);
}

void clear_below_for_q(Call *call, Matrix z)
{
    clear(call, rows(z, z.rows, BULGE_PADDING));
    clear_padding(call, rows(z, 0, z.rows + BULGE_PADDING));
}

static Matrix carve_diamonds(Call *call, Band band)
{
    return scratch(call, REAL64, is_empty(band.a) ? 0 : bulge_product_work(band.a.type, band.a.rows), 1);
}

ReductionQ carve_reduction_q(Call *call, Matrix v, Matrix tau, Band band, int64_t columns)
{
    return (ReductionQ){carve_factored_q(call, v, tau, columns), band,
                        .diamonds = carve_diamonds(call, band)};
}

/* It must not be what makes a call too large. */
bool is_worth_forming(const Call *call, Matrix v, Band band, int64_t columns, int in_chase)
{
    enum { ROOM_IN_MATRICES = 32 };
    const int64_t n = band.a.rows, room = min(arena_limit(call), (int64_t)card(call)->memory_bytes);

    return v.rows == v.cols && 4 * columns > 3 * n && n <= TUNED(formed_q_up_to) &&
           n * in_chase * (is_complex(v.type) ? 2 : 1) <= TUNED(formed_qs_up_to) &&
           ROOM_IN_MATRICES * n * n * element_size(v.type) <= room;
}

ReductionQ carve_formed_q(Call *call, Matrix v, Matrix tau, Band band, Matrix square, int stream)
{
    const int64_t width = product_panel_width(v.cols, v.cols);
    ReductionQ q = {
        carve_factored_q_as(call, v, tau, width, v.cols), band,  carve_diamonds(call, band), square,
        carve_padded(call, v.type, v.rows, width),        stream};

    /* A run is multiplied sooner than it goes back, so the first should be short. */
    q.first.run = min(TUNED(multiply_columns) / 4, square.cols);
    return q;
}

static bool is_formed(const ReductionQ *q)
{
    return !is_empty(q->formed);
}

static Matrix own_corner(const ReductionQ *q)
{
    const int64_t top = q->formed.rows - q->first.v.rows;
    return corner(q->formed, top, top);
}

/* From a copy of the reflectors in its place, from the last panel to the first. */
static void form_first_stage(Call *call, const ReductionQ *q)
{
    const Matrix own = own_corner(q);
    const int64_t n = own.rows, top = q->formed.rows - n, width = q->panel.cols;
    FactoredQ aside = q->first;

    clear(call, rows(q->formed, 0, top));
    clear(call, columns(q->formed, 0, top));
    set_upper_to_identity(call, block(q->formed, 0, 0, top, top));
    clear_below_for_q(call, q->formed);
    clear_padding(call, q->panel);
    aside.v = own;
    form_factors(call, &aside);
    for (int64_t j = round_up(n, width) - width; j >= 0; j -= width) {
        const Matrix panel = columns(own, j, min(width, n - j)), v = block(q->panel, j, 0, n - j, panel.cols);

        copy(call, corner(panel, j, 0), v);
        clear(call, panel);
        set_upper_to_identity(call, rows(panel, j, panel.cols));
        apply_reflectors(call, PLAIN, v, block(aside.t, 0, j, v.cols, v.cols), corner(own, j, j),
                         &aside.work);
    }
}

/* Q^H = Q2^H Q1^H takes the sweeps in the order in which they are made. */
static void form_with_sweeps(Call *call, Call *second, const ReductionQ *q, Range heads)
{
    Call *const beside = on_stream(call, q->stream);

    if (heads.first == 1) {
        form_first_stage(beside, q);
        take_adjoint(beside, q->formed);
    }
    follow(beside, call);
    multiply_by_adjoint_of_sweeps(beside, second, q->band, heads, q->formed, q->diamonds);
    if (heads.end == q->formed.rows)
        take_adjoint(beside, q->formed);
}

/* The chase pauses a few times, so that other streams can wait for the sweeps so far. */
void chase_and_form(Call *call, Call *second, const Chase *chase, const ReductionQ *qs, int count)
{
    const int64_t n = chase->band.a.rows;
    int64_t pauses = 0;

    for (const ReductionQ *q = qs; q < qs + count; q++)
        if (is_formed(q)) {
            copy(call, q->first.v, own_corner(q));
            follow(on_stream(call, q->stream), call);
            pauses = chase_can_pause(n) && n >= TUNED(chase_pauses_from) ? TUNED(chase_pauses) : 0;
        }
    for (Range heads = {1, 1}; heads.end < n; heads.first = heads.end) {
        heads.end = pauses-- > 0 ? n - (n - heads.first) * TUNED(chase_rest_percent) / 100 : n;
        chase_bulges(call, chase, heads);
        for (const ReductionQ *q = qs; q < qs + count; q++)
            if (is_formed(q))
                form_with_sweeps(call, second, q, heads);
    }
}

void await_q(Call *call, const ReductionQ *q)
{
    follow(call, on_stream(call, q->stream));
}

bool needs_all_columns(const ReductionQ *q)
{
    return !is_empty(q->band.a) && !is_formed(q);
}

/* Q1's factors overwrite some of Q2's reflectors. */
void begin_product(Call *call, Call *second, const ReductionQ *q, Matrix z)
{
    if (is_formed(q)) {
        await_q(call, q);
        return;
    }
    if (needs_all_columns(q) && !is_empty(z))
        multiply_by_sweeps(call, second, q->band, rows(z, 0, q->band.a.rows), q->diamonds);
    form_factors(call, &q->first);
}

/* The product with a formed Q passes through the place of the reflectors. */
void finish_product(Call *call, const ReductionQ *q, Matrix z)
{
    if (!is_formed(q)) {
        multiply_by_q(call, &q->first, PLAIN, corner(z, z.rows - q->first.v.rows, 0));
        return;
    }
    for (int64_t j = 0, count; j < z.cols; j += count) {
        count = divide_up(z.cols - j, divide_up(z.cols - j, z.rows));
        gemm(call, PLAIN, PLAIN, 1, q->formed, columns(z, j, count), 0, columns(q->band.a, 0, count));
        copy(call, columns(q->band.a, 0, count), columns(z, j, count));
    }
}
