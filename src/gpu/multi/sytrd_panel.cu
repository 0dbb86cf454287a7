// The panel of sytrd_panel.cuh on several devices. Each has a copy of the panel and takes all its steps, but
// multiplies only by its own columns. In combine, a block exchanges its rows of that product with the same
// block of the others. All add them in the same order, so their copies keep the same bits.
#include "devices.cuh"
#include "gpu/sytrd/kernels.h"
#include "gpu/sytrd/sytrd_panel.cuh"
#include "kernels.h"

using namespace latrd;

template <class T>
struct latrd::Exchange<T, CyclicShare> {
    Board<T> board; // a round for each column
    int first_round;
    int slots;      // of each block: one for x^H A x, and then its rows
    View<T> own_wv; // the rows of [W V] that meet the device's columns
    int *expired;

    // Its barrier follows the last reading of the terms.
    template <class Part>
    DEVICE void offer_rows(const CyclicShare &share, int i, int owned, Part part_of) const
    {
        for (int r = thread_index(); r < owned; r += THREADS<T>)
            post(share, i, 1 + r, part_of(r));
        sync_block();
    }

    DEVICE static T unoffered(T)
    {
        return 0;
    }

    DEVICE void add_offers(const CyclicShare &share, int i, int r, int group, int groups, T &sum) const
    {
        for (int device = group; device < share.devices; device += groups)
            sum += read(share, i, device, 1 + r);
    }

    DEVICE Real<T> whole_form(const CyclicShare &share, int i, Real<T> part) const
    {
        const Real<T> own = warp_sum(part);

        if (lane_index() == 0)
            post(share, i, 0, own);
        return lane_index() < share.devices ? real(read(share, i, lane_index(), 0)) : 0;
    }

    DEVICE void note_row(const CyclicShare &share, int i, int row, T v, T w) const
    {
        if (share.owns(row)) {
            own_wv(share.local(row), i) = w;
            own_wv(share.local(row), i + own_wv.cols / 2) = v;
        }
    }

    DEVICE void post(const CyclicShare &share, int i, int slot, T value) const
    {
        board.post(first_round + i, share.block() * slots + slot, value);
    }

    DEVICE T read(const CyclicShare &share, int i, int device, int slot) const
    {
        return board.read(first_round + i, device, share.block() * slots + slot, expired);
    }
};

namespace
{

template <class T>
__global__ void __launch_bounds__(THREADS<T>, 1)
    multi_gpu_panel_kernel(const __grid_constant__ Together<Arguments<T, CyclicShare>> all)
{
    reduce_columns(all.mine());
}

int blocks_each(const Call *call)
{
    return int(
        smaller<int64_t>(TUNED(multiprocessors), card(call)->multiprocessors / devices_per_card(call)));
}

int slots_each(const Call *call, int64_t n)
{
    return 1 + int(divide_up(n, blocks_each(call)));
}

template <class T>
Board<T> board_of(const Call *call, const MultiGpuPanel &panel, int device)
{
    Board<T> board = {{},
                      elements<uint64_t>(panel.boards[device % panel.board_count]),
                      panel.board_count,
                      device_count(call),
                      device,
                      blocks_each(call) * slots_each(call, panel.order)};

    for (int i = 0; i < panel.board_count; i++)
        board.copies[i] = elements<uint64_t>(panel.boards[i]);
    return board;
}

} // namespace

// A width divides a strip, and a warp's columns lie in one run.
MultiGpuSizes multi_gpu_sytrd_sizes(const Call *call, Type type, int64_t n)
{
    const int blocks = blocks_each(call), devices = device_count(call);

    return with_scalar(type, [&]<class T>(T) -> MultiGpuSizes {
        for (int64_t width = symv::STRIP<T>; width >= symv::COLUMNS && blocks > 0; width /= 2)
            if (width <= larger<int64_t>(TUNED(sytrd_block), symv::COLUMNS) &&
                shared_bytes<T>(n, width, blocks) <= size_t(card(call)->shared_bytes))
                return {width, symv::STRIP<T> + width,
                        work_elements<T>(CyclicShare{devices, 0, 0, 0, blocks}, n, width, blocks),
                        Board<T>::words(devices, int64_t(blocks) * slots_each(call, n))};
        return {};
    });
}

void multi_gpu_sytrd_panel(Call *call, const MultiGpuPanel *panel)
{
    const int blocks = blocks_each(call), devices = device_count(call);
    const Matrix vwv = panel->on[0].panel.vwv;
    const int column = int(panel->order - vwv.rows), shift = __builtin_ctzll(uint64_t(panel->width));

    with_scalar(vwv.type, [&]<class T>(T) {
        const Grid grid =
            cooperating_blocks(blocks, THREADS<T>, shared_bytes<T>(vwv.rows, vwv.cols / 3, blocks));

        launch_on_all_devices(call, multi_gpu_panel_kernel<T>, grid, [&](int device, int first_block) {
            const int phase = (device + devices - (column >> shift) % devices) % devices;
            Arguments<T, CyclicShare> arguments =
                arguments_for<T>(call, panel->on[device].panel, panel->on[device].own,
                                 CyclicShare{devices, phase, shift, first_block, blocks}, blocks);
            arguments.exchange = {board_of<T>(call, *panel, device), column, slots_each(call, panel->order),
                                  view<T>(panel->on[device].own_wv), expiry_flag(call)};
            return arguments;
        });
    });
}
