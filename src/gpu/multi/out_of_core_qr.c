/* The factorization looks left: a slab takes the reflectors of all earlier ones, which come back from the
 * host, and is then factored. So each element goes down once, and a reflector goes up once for each later
 * slab. */
#include "out_of_core_qr.h"

#include "gpu/kernels/normalize.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"

static OutOfCoreQr carve(Call *call, HostMatrix a, bool will_factor, int64_t width, int64_t slab)
{
    const int64_t k = min(a.rows, a.cols), in_slab = will_factor ? min(slab, k) : 0;
    OutOfCoreQr s = {{a, .tau = scratch(call, a.type, k, 1)},
                     {1, {carve_window(call, a.type, a.rows, slab, width)}},
                     .slab = slab,
                     width,
                     will_factor};

    if (will_factor)
        s.qr = carve_qr_in(
            call, s.windows.on->c,
            (QrShape){a.type, a.rows, slab, in_slab, min(qr_panel_width(a.rows, in_slab), width), slab});
    return s;
}

/* In whole panels, up to about n columns; 0 if not one fits. */
static int64_t widest_slab(Call *call, HostMatrix a, bool will_factor, int64_t width, int64_t n,
                           uint64_t room)
{
    const int64_t forced = TUNED(forced_slab_panels);
    int64_t fits = 0;

    for (int64_t too_many = min(divide_up(n, width), forced ? forced : n) + 1; fits + 1 < too_many;) {
        const int64_t panels = (fits + too_many) / 2;
        carve(call, a, will_factor, width, panels * width);
        *(measure_carving(call) <= room ? &fits : &too_many) = panels;
    }
    return fits * width;
}

/* A slab of A takes half of the reflectors on average, and a slab of C all. */
static double further_bytes(HostMatrix a, bool will_factor, int64_t n, int64_t slab)
{
    const double k = (double)min(a.rows, a.cols), reflectors = ((double)a.rows - k / 2) * k;
    const double passes =
        (double)divide_up(n, slab) + (will_factor ? (double)divide_up(a.cols, slab) * 2 / 3 : -1);
    return passes * reflectors * (double)element_size(a.type);
}

bool plan_slabs(Call *call, HostMatrix a, bool will_factor, int64_t n, OutOfCoreQr *s)
{
    const int64_t k = min(a.rows, a.cols), widest = max(will_factor ? a.cols : 0, n);
    const uint64_t room = arena_room(call);
    int64_t width = product_panel_width(k, widest), slab;

    while ((slab = widest_slab(call, a, will_factor, width, widest, room)) <
               min(TUNED(slab_panels) * width, widest) &&
           width > 1)
        width /= 2;
    if (slab == 0 || further_bytes(a, will_factor, n, slab) > (double)terms(call)->spare_bytes) {
        refuse_for_size(call);
        return false;
    }
    *s = (OutOfCoreQr){.factors = {.host = a}, .slab = slab, width, will_factor};
    return true;
}

void carve_slabs(Call *call, UNUSED const Problem *p, void *workspace)
{
    OutOfCoreQr *s = workspace;
    *s = carve(call, s->factors.host, s->will_factor, s->width, s->slab);
}

/* The rows of the earlier reflectors are free while the slab at j is factored, so the next slab's come ahead.
 * Returns how many there are. */
static int64_t load_ahead(Call *call, const OutOfCoreQr *s, int64_t j, int64_t finished)
{
    const HostMatrix a = s->factors.host;
    const int64_t next = min(j + s->slab, a.cols), count = min(s->slab, a.cols - next);

    await_transfers(call);
    reload(call, host_block(a, 0, next, finished, count), block(s->windows.on->c, 0, 0, finished, count),
           WHOLE);
    return finished;
}

void factor_in_slabs(Call *call, const OutOfCoreQr *s, double factor)
{
    const HostMatrix a = s->factors.host;
    const int64_t m = a.rows, k = s->factors.tau.rows;
    int64_t ahead = 0;

    for (int64_t j = 0; j < a.cols && !failed(call); j += s->slab) {
        const int64_t count = min(s->slab, a.cols - j), before = min(j, k), own = min(count, k - before);
        const Windows w = with_columns(&s->windows, j, count);
        StoredFactors earlier = s->factors;
        Qr qr = s->qr;

        await_transfers(call);
        await(call,
              reload(call, host_block(a, ahead, j, m - ahead, count), corner(w.on->c, ahead, 0), WHOLE));
        rescale(call, w.on->c, factor);
        earlier.tau.rows = before;
        multiply_and_store_rows(&w, &earlier, a);
        ahead = load_ahead(call, s, j, before);

        qr.a = corner(w.on->c, before, 0);
        qr.tau = rows(s->factors.tau, before, own);
        if (own > 0)
            qr_factor(call, &qr, host_block(a, before, j, m - before, count), false);
    }
}
