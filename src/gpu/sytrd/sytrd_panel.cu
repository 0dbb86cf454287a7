// The panel of sytrd_panel.cuh on one device.
#include "kernels.h"
#include "sytrd_panel.cuh"

using namespace latrd;

namespace
{

template <class T>
__global__ void __launch_bounds__(THREADS<T>, 1)
    sytrd_panel_kernel(const __grid_constant__ Arguments<T, Undivided> p)
{
    reduce_columns(p);
}

} // namespace

int64_t sytrd_panel_width(const Call *call, Type type, int64_t n)
{
    return with_scalar(type, [&]<class T>(T) {
        constexpr int RUN = symv::Run<T>::LENGTH;
        // A panel leaves at least one column.
        int64_t width = smaller(TUNED(sytrd_block), sytrd_tail_order(call, type)) / RUN * RUN;
        while (width > 0 &&
               shared_bytes<T>(n, width, TUNED(multiprocessors)) > size_t(card(call)->shared_bytes))
            width -= width > 16 ? 16 : RUN;
        return width;
    });
}

int64_t sytrd_panel_work(Type type, int64_t n, int64_t width)
{
    return with_scalar(
        type, [&]<class T>(T) { return work_elements<T>(Undivided{}, n, width, TUNED(multiprocessors)); });
}

int64_t sytrd_panel_counters(int64_t width)
{
    return width + 1;
}

void sytrd_panel(Call *call, const SytrdPanel *panel)
{
    const int64_t blocks = TUNED(multiprocessors);
    const Matrix a = panel->rest.a;

    with_scalar(a.type, [&]<class T>(T) {
        launch(call, sytrd_panel_kernel<T>,
               cooperating_blocks(blocks, THREADS<T>, shared_bytes<T>(a.rows, panel->vwv.cols / 3, blocks)),
               arguments_for<T>(call, *panel, a, Undivided{}, blocks));
    });
}
