/* For each panel, every device copies it from its owner, all reduce it together, and each updates its own
 * columns. */
#include "multi_gpu_reduction.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "gpu/sytrd/kernels.h"
#include "kernels.h"

static bool has_own_boards(const Call *call)
{
    return card(call)->is_linked && device_count(call) <= TUNED(linked_devices);
}

MultiGpuReduction carve_multi_gpu_reduction(Call *call, Type type, int64_t n)
{
    const MultiGpuSizes sizes = multi_gpu_sytrd_sizes(call, type, n);
    const int64_t width = max(sizes.width, 1);
    MultiGpuReduction r = {{device_count(call), width, .cols = n}, .board_words = sizes.board};

    if (sizes.width == 0)
        refuse_for_size(call);
    for (int d = 0; d < r.a.devices; d++) {
        Call *own = on_device(call, d);
        const int64_t cols = own_before(&r.a, d, n);

        r.on[d] = (ReductionShare){
            .padded = scratch(own, type, n + sizes.padding, cols + sizes.padding),
            .panel = scratch(own, type, n, width + 1),
            .d = scratch(own, real_type(type), n, 1),
            .e = scratch(own, real_type(type), n - 1, 1),
            .taus = scratch(own, type, n, 1),
            .vwv = scratch(own, type, n, 3 * width),
            .own_wv = scratch(own, type, cols, 2 * width),
            .work = scratch(own, type, sizes.work, 1),
            .counters = scratch(own, INT32, sytrd_panel_counters(width), divide_up(n, width)),
            .board = scratch(own, INT64, has_own_boards(call) ? sizes.board : 0, 1),
        };
        r.a.own[d] = block(r.on[d].padded, 0, 0, n, cols);
    }
    return r;
}

void prepare_multi_gpu_reduction(Call *call, const MultiGpuReduction *r)
{
    for (int d = 0; d < r->a.devices; d++) {
        const ReductionShare *share = &r->on[d];
        const Matrix zeroed[] = {share->padded, share->taus, share->counters, share->board};

        for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++)
            clear(on_device(call, d), zeroed[i]);
    }
}

void upload_triangle(Call *call, HostMatrix from, const MultiGpuReduction *r, Part part)
{
    for (int64_t j = 0; j < r->a.cols; j += r->a.width)
        upload_run(call, from, &r->a, j, part);
    await_transfers(call);
}

/* Of b columns from j on. The owners do not change them before the kernel, which needs every device, has
 * ended. */
static void copy_panel(Call *call, const MultiGpuReduction *r, int64_t j, int64_t b, MultiGpuPanel *panel)
{
    const BlockCyclic *a = &r->a;
    const int64_t m = a->cols - j;

    join_devices(call);
    for (int d = 0; d < a->devices; d++) {
        const ReductionShare *share = &r->on[d];
        const Tridiagonal rest = {block(share->panel, 0, 0, m, b + 1), corner(share->d, j, 0),
                                  corner(share->e, j, 0), corner(share->taus, j + 1, 0)};

        collect(on_device(call, d), a, j, j, rest.a);
        panel->on[d].panel = (SytrdPanel){rest, block(share->vwv, 0, 0, m, 3 * b), share->work,
                                          columns(share->counters, j / a->width, 1)};
        panel->on[d].own = corner(own_columns(a, d, j, a->cols), j, 0);
        panel->on[d].own_wv = block(share->own_wv, 0, 0, panel->on[d].own.cols, 2 * b);
    }
}

/* A := A - [V W] [W V]^H, in the device's columns beyond the panel */
static void update_own_columns(Call *call, const MultiGpuReduction *r, int64_t j, const MultiGpuPanel *panel,
                               int device)
{
    const BlockCyclic *a = &r->a;
    const Matrix vwv = panel->on[device].panel.vwv, wv = panel->on[device].own_wv;
    const int64_t b = vwv.cols / 3, runs_ahead = (device + a->devices - owner_of(a, j + b)) % a->devices;
    const int64_t top = j + b + runs_ahead * a->width;
    const Matrix c = corner(own_columns(a, device, j + b, a->cols), top, 0);

    if (!is_empty(c))
        update_lower_runs(call, block(vwv, top - j, 0, c.rows, 2 * b), ADJOINT,
                          corner(wv, wv.rows - c.cols, 0), c, a->width, a->devices);
}

void reduce_on_all_devices(Call *call, const MultiGpuReduction *r)
{
    const BlockCyclic *a = &r->a;
    const int64_t n = a->cols;
    MultiGpuPanel panel = {n, a->width, .board_count = has_own_boards(call) ? a->devices : 1};

    for (int d = 0; d < panel.board_count; d++)
        panel.boards[d] = has_own_boards(call) ? r->on[d].board : pinned_scratch(call, INT64, r->board_words);

    for (int64_t j = 0; j < n - 1 && !failed(call); j += a->width) {
        const int64_t b = min(a->width, n - 1 - j);
        const int owner = owner_of(a, j);

        copy_panel(call, r, j, b, &panel);
        multi_gpu_sytrd_panel(call, &panel);
        copy(on_device(call, owner), columns(panel.on[owner].panel.rest.a, 0, b),
             columns(panel.on[owner].own, 0, b));
        for (int d = 0; d < a->devices; d++)
            update_own_columns(on_device(call, d), r, j, &panel, d);
    }
    join_devices(call);

    Matrix last = corner(run_from(a, n - 1, n), n - 1, 0);
    last.type = real_type(last.type);
    copy(call, last, corner(r->on[0].d, n - 1, 0));
}
