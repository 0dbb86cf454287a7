#include "hessenberg.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/copies.h"

static int64_t panel_width(void)
{
    return min(TUNED(gehrd_block), PANEL_DEPTH);
}

/* A small matrix has fewer, which exchange sooner and leave room for other calls. */
static int64_t blocks_for(int64_t order)
{
    return min(divide_up(order, TUNED(gehrd_block_rows)), TUNED(multiprocessors));
}

Gehrd carve_gehrd(Call *call, Type type, int64_t n)
{
    if (n > INT32_MAX / 2)
        refuse_for_size(call);
    return (Gehrd){{carve_padded(call, type, n, n), scratch(call, type, PANEL_DEPTH, n),
                    scratch(call, type, PANEL_DEPTH, n), scratch(call, type, PANEL_DEPTH, n),
                    scratch(call, type, n, blocks_for(n)),
                    .mail = scratch(call, type, gehrd_mail_rows(n, blocks_for(n)), panel_width())},
                   scratch(call, type, round_up(n, 4) * PANEL_DEPTH, 1),
                   scratch(call, type, n, 1),
                   scratch(call, INT32, 2, 1)};
}

/* That which begins at A(j, j). */
static GehrdPanel panel_at(const Gehrd *g, int64_t j, int64_t end, int64_t width)
{
    const GehrdPanel *const whole = &g->panel;
    const int64_t m = end - j;

    return (GehrdPanel){block(whole->a, j, j, m, m),
                        columns(whole->v, 0, m),
                        columns(whole->w, 0, m),
                        columns(whole->y, 0, m),
                        block(whole->vectors, 0, 0, m, blocks_for(m)),
                        reshaped(whole->mail, gehrd_mail_rows(m, blocks_for(m)), width),
                        rows(g->taus, j + 1, width)};
}

/* A := Q^H A Q outside that panel, with the adjoint of each product. */
static void update(Call *call, const Gehrd *g, const GehrdPanel *panel, int64_t j)
{
    const int64_t b = panel->tau.rows, m = panel->a.rows;
    const Matrix adjoint = g->panel.a, v = rows(panel->v, 0, b), w = rows(panel->w, 0, b);
    const Matrix above = block(adjoint, j, 0, m, j),
                 beside = block(adjoint, j + b, j, adjoint.rows - j - b, m);
    const Matrix of_above = reshaped(g->products, b, j), of_beside = reshaped(g->products, beside.rows, b);

    /* The panel's rows: A - Y V^H, and then less V W^H times that. */
    gemm(call, ADJOINT, PLAIN, -1, corner(v, 0, b), rows(panel->y, 0, b), 1, corner(panel->a, b, 0));
    gemm(call, PLAIN, ADJOINT, 1, beside, w, 0, of_beside);
    gemm(call, PLAIN, PLAIN, -1, of_beside, v, 1, beside);

    /* The rows above: A - (A W) V^H. */
    gemm(call, PLAIN, PLAIN, 1, w, above, 0, of_above);
    gemm(call, ADJOINT, PLAIN, -1, v, of_above, 1, above);
}

void run_gehrd(Call *call, const Gehrd *g, Matrix a, Range active)
{
    const bool graded = is_graded(call, square_at(a, active), g->exponents);

    clear(call, g->taus);
    transpose(call, a, g->panel.a, EVERYWHERE, CONJUGATE);
    for (int64_t j = active.first, width; j < active.end - 1; j += width) {
        width = general_panel_width(active.end - 1 - j, panel_width(), graded);
        const GehrdPanel panel = panel_at(g, j, active.end, width);

        mark_unwritten(call, panel.mail);
        gehrd_panel(call, &panel);
        update(call, g, &panel, j);
    }
    transpose(call, g->panel.a, a, EVERYWHERE, CONJUGATE);
}

FactoredQ carve_hessenberg_q(Call *call, Matrix room, Matrix taus)
{
    return carve_factored_q(call, room, taus, room.cols);
}

void form_hessenberg_q(Call *call, FactoredQ q, Matrix a, Range active, Matrix z)
{
    const int64_t k = active.end - active.first;
    const Matrix inner = square_at(z, active);

    clear(call, z);
    clear_padding(call, z);
    set_upper_to_identity(call, z);
    if (k < 2)
        return;
    q.v = block(q.v, 0, 0, k, k);
    q.tau = rows(q.tau, active.first, k);
    clear(call, columns(q.v, 0, 1));
    clear_padding(call, q.v);
    copy(call, columns(square_at(a, active), 0, k - 1), corner(q.v, 0, 1));
    form_factors(call, &q);
    for (int64_t j = 0; j < k; j += q.run)
        generate_q(call, &q, j, columns(inner, j, min(q.run, k - j)));
}
