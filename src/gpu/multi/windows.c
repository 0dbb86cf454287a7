#include "windows.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"

Window carve_window(Call *call, Type type, int64_t m, int64_t n, int64_t width)
{
    Window w = {call, .c = carve_padded(call, type, m, n)};

    for (int i = 0; i < 2; i++) {
        w.panels[i] = carve_padded(call, type, m, width);
        w.taus[i] = scratch(call, type, width, 1);
    }
    w.q = carve_factored_q_as(call, w.panels[0], w.taus[0], width, n);
    return w;
}

Windows carve_windows(Call *call, Type type, int64_t m, int64_t n, int64_t k)
{
    Windows w = {.count = device_count(call)};
    const int64_t most = divide_up(n, w.count);

    for (int d = 0; d < w.count; d++)
        w.on[d] = carve_window(on_device(call, d), type, m, most, product_panel_width(k, most));
    return w;
}

void prepare_windows(const Windows *w)
{
    for (const Window *own = w->on; own < w->on + w->count; own++) {
        clear_padding(own->call, own->panels[0]);
        clear_padding(own->call, own->panels[1]);
        clear_padding(own->call, own->c);
    }
}

/* A device that gets no columns has nothing to do, nor have the later ones. */
Windows with_columns(const Windows *w, int64_t first, int64_t n)
{
    Windows shared = *w;

    for (int d = w->count - 1; d >= 0; d--) {
        const Range own = share_of(n, d, w->count);
        shared.on[d].first = first + own.first;
        shared.on[d].c.cols = own.end - own.first;
        shared.count = own.end > own.first ? shared.count : d;
    }
    return shared;
}

static HostMatrix place_of(const Window *w, HostMatrix c, int64_t top, int64_t count)
{
    return host_block(c, top, w->first, count, w->c.cols);
}

/* Earlier columns may still be on their way out. */
void load_columns(const Windows *w, HostMatrix c)
{
    await_transfers(w->on->call);
    for (const Window *own = w->on; own < w->on + w->count; own++) {
        reload(own->call, place_of(own, c, 0, c.rows), rows(own->c, 0, c.rows), WHOLE);
        clear(own->call, corner(own->c, c.rows, 0));
    }
    await_transfers(w->on->call);
}

void store_columns(const Windows *w, HostMatrix c)
{
    for (const Window *own = w->on; own < w->on + w->count; own++)
        download(own->call, rows(own->c, 0, c.rows), place_of(own, c, 0, c.rows), WHOLE);
}

/* With op = ADJOINT the panels come first to last, for Q and for R. */
typedef struct {
    const StoredFactors *factors;
    bool is_q;
    Op op;
    const HostMatrix *finished; /* or NULL */
} Pass;

/* A panel's rows of V or of R, which have their own places in the window. */
typedef struct {
    int64_t j, top;
    Matrix a, tau;
} Panel;

static Panel panel_at(const Window *w, const Pass *pass, int64_t step)
{
    const int64_t width = w->q.t.rows, k = pass->factors->tau.rows;
    const int64_t j = (pass->op == ADJOINT ? step : divide_up(k, width) - 1 - step) * width,
                  b = min(width, k - j);
    const int64_t top = pass->is_q ? j : 0, end = pass->is_q ? w->c.rows : j + b;

    return (Panel){j, top, block(w->panels[step % 2], top, 0, end - top, b), rows(w->taus[step % 2], 0, b)};
}

/* It starts when the panel that had its place has been used. */
static Ticket bring(const Window *w, const Pass *pass, int64_t step)
{
    const StoredFactors *factors = pass->factors;
    const Panel p = panel_at(w, pass, step);
    Call *carrier = on_stream(w->call, FIRST_BACKGROUND);

    follow(carrier, w->call);
    if (pass->is_q)
        copy(carrier, rows(factors->tau, p.j, p.tau.rows), p.tau);
    if (!factors->block_cyclic)
        return reload(carrier, host_block(factors->host, p.top, p.j, p.a.rows, p.a.cols), p.a,
                      pass->is_q ? STRICTLY_LOWER : WHOLE);

    const int64_t from = p.j - factors->is_shifted, missing = max(-from, 0);
    clear(carrier, columns(p.a, 0, missing));
    collect(carrier, factors->block_cyclic, p.top, from + missing, corner(p.a, 0, missing));
    return NO_TICKET;
}

static void apply_reflectors_of(const Window *w, const Pass *pass, Panel p)
{
    FactoredQ q = w->q;

    q.v = p.a;
    q.tau = p.tau;
    q.earlier = p.j;
    form_factors(w->call, &q);
    multiply_by_q(w->call, &q, pass->op, corner(w->c, p.j, 0));
    if (pass->finished)
        download(w->call, rows(w->c, p.j, p.a.cols), place_of(w, *pass->finished, p.j, p.a.cols), WHOLE);
}

/* The panel is [R12; R22], and meets the rows [X1; X2]. */
static void substitute(const Window *w, Op op, Panel p)
{
    const Matrix r12 = rows(p.a, 0, p.j), x1 = rows(w->c, 0, p.j), x2 = rows(w->c, p.j, p.a.cols);

    if (op == ADJOINT && p.j > 0)
        gemm(w->call, ADJOINT, PLAIN, -1, r12, x1, 1, x2);
    solve_triangle(w->call, LEFT, NON_UNIT_UPPER, op, corner(p.a, p.j, 0), x2);
    if (op == PLAIN)
        gemm(w->call, PLAIN, PLAIN, -1, r12, x2, 1, x1);
}

/* The devices take turns at each panel, so that none waits for the host to queue all of another's work. */
static void make_pass(const Windows *w, const Pass *pass)
{
    const int64_t steps = divide_up(pass->factors->tau.rows, w->on->q.t.rows);
    Ticket arrivals[MOST_DEVICES] = {0};

    for (int d = 0; d < w->count && steps > 0; d++)
        arrivals[d] = bring(&w->on[d], pass, 0);
    for (int64_t step = 0; step < steps && !failed(w->on->call); step++)
        for (int d = 0; d < w->count; d++) {
            const Window *own = &w->on[d];

            await(own->call, arrivals[d]);
            follow(own->call, on_stream(own->call, FIRST_BACKGROUND));
            if (step + 1 < steps)
                arrivals[d] = bring(own, pass, step + 1);
            if (pass->is_q)
                apply_reflectors_of(own, pass, panel_at(own, pass, step));
            else
                substitute(own, pass->op, panel_at(own, pass, step));
        }
}

void multiply_by_stored_q(const Windows *w, const StoredFactors *factors, Op op)
{
    make_pass(w, &(Pass){factors, true, op, NULL});
}

void multiply_and_store_rows(const Windows *w, const StoredFactors *factors, HostMatrix c)
{
    make_pass(w, &(Pass){factors, true, ADJOINT, &c});
}

void solve_with_stored_r(const Windows *w, const StoredFactors *factors, Op op)
{
    make_pass(w, &(Pass){factors, false, op, NULL});
}
