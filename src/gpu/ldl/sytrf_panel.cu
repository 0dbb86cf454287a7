// One panel of the Bunch-Kaufman factorization (LAPACK's lasyf), with the pivot search on the device, in one
// launch. ^H stands for ^T if the matrix is complex symmetric.
//
// The panel looks left, and only reads the matrix: a column is updated as A(:, j) - L W(j, :)^H when it is
// needed. A block owns consecutive rows and keeps their part of L in shared memory. Rows are never moved:
// each carries the position that the interchanges have given it.
//
// A step begins with column k updated and searched. To choose the pivot it needs column imax too, and to go
// on, the next column k, which depends on the choice. So it updates and searches all four at once
// (sytrf_step.cuh), and a pivot takes one exchange among the blocks. Each block takes the same decision from
// that. Updated columns go to global memory, where a value is polled for until it is written.
//
//   gather     the rows of W that the four columns need, beside the last pivot's columns of L
//   -------    L and those rows are complete
//   update     the four columns; one thread for each choice finds its pivot and multipliers
//   (sytrf_update.cuh)
//   -------    the columns and the speculations are complete
//   search     applies each choice to its column, and finds the largest elements (sytrf_search.cuh)
//   -------    the warps' candidates are complete
//   exchange   with all other blocks
//   -------    their candidates are complete
//   conclude   one warp chooses, and the others set up the step after each choice
//   -------    the choice is known
#include "sytrf_search.cuh"
#include "sytrf_update.cuh"

using namespace bunch_kaufman;

namespace
{

template <class T>
DEVICE void begin_panel(Block<T> &b)
{
    const Shared<T> &shared = b.shared;

    shared.l.each_element([&](int r, int j) { shared.l(r, j) = 0; });
    for (int j = thread_index(); j < Strips<T>::count_for(b.width) * Strips<T>::WIDTH; j += THREADS)
        for (int i = 0; i < DISTINCT; i++)
            shared.w_row(i, j) = 0;
    for (int r = thread_index(); r < b.owned; r += THREADS) {
        shared.positions[r] = b.top + r;
        shared.column_k[r] = 0;
    }
    for (int j = thread_index(); j < b.width + LOOK_AHEAD; j += THREADS)
        shared.row_at[j] = smaller(b.start + j, int(b.p.a.rows) - 1);
    b.fixed.candidates.clear();
    if (thread_index() == 0) {
        b.fixed.steps[0][0] = {{b.start, b.start, b.start, b.start}, b.start, b.start, 0, b.start, 0, 0};
        b.fixed.choice = Choice::NONE;
    }
    sync_block();
}

// The number, from 1, of a position in the caller's matrix.
template <class T>
DEVICE int64_t callers_index(const Arguments<T> &p, int position)
{
    return p.reversed ? p.a.rows - position : position + 1;
}

// By one thread: IPIV, INFO, and where the interchange has taken a row.
template <class T>
DEVICE void record_pivot(const Block<T> &b, const Pivot<T> &pivot, const Interchange &interchange)
{
    const Arguments<T> &p = b.p;
    const int64_t entry =
        interchange.order == 1 ? callers_index(p, interchange.target) : -callers_index(p, interchange.target);

    if (interchange.leaving != NO_ROW &&
        uint32_t(interchange.target - b.start) < uint32_t(b.width + LOOK_AHEAD))
        b.shared.row_at[interchange.target - b.start] = interchange.leaving;
    if (block_index() > 0)
        return;
#pragma unroll 1
    for (int i = 0; i < interchange.order; i++) {
        p.sources[interchange.first - b.start + i] = pivot.numbers[i];
        if (p.wide_ipiv)
            static_cast<int64_t *>(p.ipiv)[interchange.first + i] = entry;
        else
            static_cast<int32_t *>(p.ipiv)[interchange.first + i] = int32_t(entry);
    }
    if (interchange.leaving == NO_ROW && !(size_of(pivot.first) > 0) && *p.info == 0)
        *p.info = callers_index(p, interchange.first);
}

// L := W D^-1 in the columns of the pivot that the last step chose. The column in its slot becomes column k.
template <class T>
DEVICE void eliminate(const Block<T> &b, Choice choice)
{
    const Shared<T> &shared = b.shared;
    const Pivot<T> &pivot = b.fixed.speculations[slot_after(choice)].pivot;
    const Interchange &interchange = b.fixed.speculations[slot_after(choice)].interchange;

    if (thread_index() == SPECULATING_WARP * WARP && choice != Choice::NONE)
        record_pivot(b, pivot, interchange);
#pragma unroll 1
    for (int r = thread_index(); r < b.owned; r += THREADS) {
        const int position = interchange.position_of(b.top + r, shared.positions[r]);
        const Pair<T> w = in_pivot(choice, shared.column_k[r], b.in_slot(IMAX_SLOT, r));

        shared.positions[r] = position;
        shared.column_k[r] = b.in_slot(slot_after(choice), r);
        if (position < interchange.first || choice == Choice::NONE)
            continue;
        const Pair<T> l =
            position >= interchange.first + interchange.order
                ? pivot.divide(w)
                : Pair<T>{position == interchange.first ? pivot.first : pivot.below, pivot.last};
        const int j = interchange.first - b.start;
        *at(b.p.factors, position, j) = shared.l(r, j) = l.first;
        if (interchange.order == 2)
            *at(b.p.factors, position, j + 1) = shared.l(r, j + 1) = l.second;
    }
}

template <class T>
DEVICE void factor_columns(Block<T> &b)
{
    for (Choice choice = Choice::NONE;; b.number++) {
        const bool goes_on = b.step->position < b.p.stop;
        Prefetched<T> loaded = {};

        if (goes_on) {
            gather_rows_of_w(b, b.fixed.speculations[slot_after(choice)]);
            loaded = start_loads(b);
        }
        if (b.number > 0)
            eliminate(b, choice);
        sync_block();
        if (!goes_on)
            return;
        if (b.speculates)
            speculate(b, loaded);
        update_slots(b, loaded);
        sync_block();
        search_slots(b);
        sync_block();
        exchange_candidates(b);
        sync_block();
        conclude_step(b);
        sync_block();
        choice = b.fixed.choice;
        b.step = &b.next_steps()[slot_after(choice)];
    }
}

// L goes out by position, with zeros in the panel's own rows.
template <class T>
DEVICE void end_panel(const Block<T> &b)
{
    const Shared<T> &shared = b.shared;

    shared.l.each_element([&](int r, int j) {
        if (r < b.owned && j < b.width)
            b.p.l(shared.positions[r], j) = shared.positions[r] >= b.step->position ? shared.l(r, j) : 0;
    });
    for (int r = thread_index(); r < b.owned; r += THREADS)
        b.p.positions[b.top + r] = shared.positions[r];
    if (block_index() == 0 && thread_index() == 0)
        b.p.start[1] = b.step->position;
}

template <class T>
__global__ void __launch_bounds__(THREADS, 1) sytrf_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    Block<T> block(p);

    begin_panel(block);
    factor_columns(block);
    end_panel(block);
}

// No two blocks write to one sector of a column.
template <class T>
int rows_per_block(int64_t n)
{
    const int64_t needed = divide_up(n, smaller<int64_t>(TUNED(multiprocessors), MOST_BLOCKS));
    return int(larger(TUNED(sytrf_rows), divide_up(needed, PER_SECTOR<T>) * PER_SECTOR<T>));
}

} // namespace

int64_t sytrf_panel_width(const Call *call, Type type, int64_t n)
{
    int width =
        smaller(int(n >= TUNED(sytrf_wide_from) ? TUNED(sytrf_wide_block) : TUNED(sytrf_block)), THREADS);
    with_scalar(type, [&]<class T>(T) {
        while (width > 0 &&
               bytes_for<Shared<T>>(rows_per_block<T>(n), width) > size_t(card(call)->shared_bytes))
            width -= width > 16 ? 16 : 1;
    });
    return n < NO_ROW ? width : 0;
}

int64_t sytrf_panel_messages()
{
    return 2 * TUNED(multiprocessors) * MESSAGE_STEP<Complex<double>>;
}

void sytrf_panel(Call *call, const SytrfPanel *panel)
{
    const int64_t height = panel->a.rows - panel->top;

    with_scalar(panel->a.type, [&]<class T>(T) {
        const int rows = rows_per_block<T>(height);
        launch(call, sytrf_panel_kernel<T>,
               cooperating_blocks(divide_up(height, rows), THREADS,
                                  bytes_for<Shared<T>>(rows, int(panel->l.cols))),
               {view<T>(panel->a), view<T>(panel->l), view<T>(panel->factors), view<T>(panel->updated),
                panel->ipiv.data, panel->ipiv.type == INT64, panel->reversed, panel->hermitian,
                elements<int64_t>(panel->info), elements<int32_t>(panel->start),
                elements<int32_t>(panel->positions), elements<int32_t>(panel->sources), int(panel->top),
                int(panel->stop), rows, elements<Message<T>>(panel->messages), expiry_flag(call)});
    });
}
