/* A panel's owner factors it, and every device copies V and T and applies them to its own columns. The owner
 * of the next panel takes that one first, on its foreground stream, and factors it while the background
 * streams do the rest.
 *
 * As on one device, the first panels are factored while later columns still arrive, in a fixed order. */
#include "multi_gpu_qr.h"

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/kernels.h"
#include "gpu/runtime/arena.h"

enum { MOST_ARRIVALS = 32, CATCHING_UP = PANEL_COPIES - 1 };

MultiGpuQr carve_multi_gpu_qr(Call *call, Type type, int64_t m, int64_t n)
{
    const int64_t k = min(m, n), width = qr_panel_width(m, k);
    MultiGpuQr s = {{device_count(call), width, .cols = n}, .tau = scratch(call, type, k, 1)};

    for (int d = 0; d < s.a.devices; d++) {
        Call *own = on_device(call, d);
        const int64_t cols = own_before(&s.a, d, n), reflectors = round_up(own_before(&s.a, d, k), width);

        s.on[d].qr = carve_qr(own, (QrShape){type, m, cols, reflectors, width, max(cols, width)});
        s.a.own[d] = s.on[d].qr.a;
        for (int i = 0; i < PANEL_COPIES; i++) {
            s.on[d].v[i] = carve_padded(own, type, m, width);
            s.on[d].t[i] = scratch(own, type, width, width);
        }
    }
    return s;
}

static Matrix panel_at(const MultiGpuQr *s, int64_t j)
{
    return corner(run_from(&s->a, j, s->tau.rows), j, 0);
}

/* The panel's columns of its owner's t. */
static Matrix factor_at(const MultiGpuQr *s, int64_t j)
{
    const int owner = owner_of(&s->a, j);
    return columns(s->on[owner].qr.t, own_before(&s->a, owner, j), s->a.width);
}

static void factor_panel(Call *call, const MultiGpuQr *s, int64_t j)
{
    const int owner = owner_of(&s->a, j);
    const Matrix panel = panel_at(s, j);
    Qr qr = s->on[owner].qr;

    qr.t = factor_at(s, j);
    qr_factor_panel(on_device(call, owner), &qr, panel,
                    rows(qr.tau, own_before(&s->a, owner, j), panel.cols));
}

/* One device's copy of the panel at column j. */
typedef struct {
    int device;
    int64_t j;
    Matrix v, t;
} PanelCopy;

static PanelCopy copy_panel(Call *call, const MultiGpuQr *s, int device, int64_t j, int64_t place)
{
    const Matrix panel = panel_at(s, j);
    const int64_t b = panel.cols;
    const PanelCopy own = {device, j, block(s->on[device].v[place], j, 0, panel.rows, b),
                           block(s->on[device].t[place], 0, 0, b, b)};

    copy(call, panel, own.v);
    copy(call, block(factor_at(s, j), 0, 0, b, b), own.t);
    set_upper_to_identity(call, rows(own.v, 0, b));
    return own;
}

/* Applies H^H to the device's columns from first to end. */
static void update(Call *call, const MultiGpuQr *s, PanelCopy panel, Range range, const ReflectorWork *work)
{
    const Matrix c = corner(own_columns(&s->a, panel.device, range.first, range.end), panel.j, 0);
    apply_part_of_q(call, ADJOINT, panel.j, panel.v, panel.t, c, work);
}

/* Columns that have just arrived catch up with the panels before j. */
static void catch_up(Call *call, const MultiGpuQr *s, int device, Range arrived, int64_t j, double factor)
{
    const Matrix own = own_columns(&s->a, device, arrived.first, arrived.end);

    rescale(call, own, factor);
    for (int64_t i = 0; i < j && !is_empty(own); i += s->a.width)
        update(call, s, copy_panel(call, s, device, i, CATCHING_UP), arrived, &s->on[device].qr.background);
}

static void broadcast_and_update(Call *call, const MultiGpuQr *s, int64_t j, int64_t present)
{
    const int64_t end = j + panel_at(s, j).cols, next_end = min(end + s->a.width, s->tau.rows);
    const int owner = owner_of(&s->a, j);
    PanelCopy copies[MOST_DEVICES];

    /* The owner is last, so that the others do not wait for its copy. */
    for (int i = 1; i <= s->a.devices; i++) {
        const int d = (owner + i) % s->a.devices;
        if (d != owner)
            follow(on_device(call, d), on_device(call, owner));
        copies[d] = copy_panel(on_device(call, d), s, d, j, j / s->a.width % 2);
    }
    for (int d = 0; d < s->a.devices; d++) {
        Call *own = on_device(call, d), *background = on_stream(own, FIRST_BACKGROUND);

        follow(own, background);
        update(own, s, copies[d], (Range){end, next_end}, &s->on[d].qr.foreground);
        follow(background, own);
        update(background, s, copies[d], (Range){next_end, present}, &s->on[d].qr.background);
    }
}

static void prepare(Call *call, const MultiGpuQr *s)
{
    for (int d = 0; d < s->a.devices; d++) {
        Call *own = on_device(call, d);

        clear_padding(own, s->a.own[d]);
        for (int i = 0; i < PANEL_COPIES; i++)
            clear_padding(own, s->on[d].v[i]);
        follow(on_stream(own, FIRST_BACKGROUND), own);
    }
}

void factor_on_all_devices(Call *call, const MultiGpuQr *s, HostMatrix host, double factor)
{
    const BlockCyclic *a = &s->a;
    const int64_t k = s->tau.rows, n = a->cols;
    const int64_t arrival = a->width * max(TUNED(qr_arrivals), divide_up(n, a->width * MOST_ARRIVALS));
    const Ticket first = last_transfer(call) + 1;
    int64_t present = a->width, sent = 0;

    for (int64_t j = 0; j < n; j += a->width)
        upload_run(call, host, a, j, WHOLE);
    const Ticket last = last_transfer(call);
    prepare(call, s);
    await(call, min(first, last));
    rescale(call, run_from(a, 0, n), factor);

    for (int64_t j = 0; j < k && !failed(call); j += a->width) {
        const int64_t end = min(j + a->width, k);
        const Range arrived = {present, end == k ? n : min(present + arrival, n)};

        factor_panel(call, s, j);
        present = arrived.end;
        await(call, min(first + (present - 1) / a->width, last));
        for (int d = 0; d < a->devices; d++)
            catch_up(on_stream(on_device(call, d), FIRST_BACKGROUND), s, d, arrived, j, factor);
        broadcast_and_update(call, s, j, present);
        copy(call, rows(s->on[owner_of(a, j)].qr.tau, own_before(a, owner_of(a, j), j), end - j),
             rows(s->tau, j, end - j));

        if (present == n) {
            download_runs(call, a, host, sent, end, WHOLE);
            sent = end;
        }
    }
    for (int d = 0; d < a->devices; d++)
        follow(on_device(call, d), on_stream(on_device(call, d), FIRST_BACKGROUND));
    download_runs(call, a, host, sent, n, WHOLE);
    join_devices(call);
}
