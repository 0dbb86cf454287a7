// Interchanges of rows, or of columns. A span of them moves all its elements at once: thread t finds which
// one ends in the span's place t, and where that place's own goes if it leaves the span.
//
// A block takes a few lines at a time. One barrier publishes the span's entries of IPIV and the last span's
// stores, and the other parts the loads from the stores.
#include "ipiv.cuh"

namespace
{

constexpr int THREADS = block_size(256), LINES = 4;

template <class T>
struct Arguments {
    Ipiv pivots;
    int64_t first, end;
    bool backward;
    T *a;
    int64_t place_step, line_step;
    int64_t lines, gap, gap_count; // the first does not count the gap
};

// Counted from the span's start. Both are -1 for none.
struct Move {
    int from, to;
};

DEVICE Pair<Move> moves_of_thread(const int *partners, int count, bool backward)
{
    const int t = thread_index();
    int source = t, target = t;

    if (t >= count)
        return {{-1, -1}, {-1, -1}};
#pragma unroll 8
    for (int k = 0; k < count; k++) {
        target = after_interchange(target, k, partners[k]);
        source = after_interchange(source, count - 1 - k, partners[count - 1 - k]);
    }

    const auto move = [=](bool exists, int from, int to) {
        return !exists ? Move{-1, -1} : backward ? Move{to, from} : Move{from, to};
    };
    return {move(source != t, source, t), move(target >= count, t, target)};
}

template <class T>
DEVICE void move_lines(const Arguments<T> &p, T *span, int64_t first_line, Pair<Move> moves)
{
    const auto at = [&](int place, int64_t line) -> T & {
        return span[place * p.place_step + (line < p.gap ? line : line + p.gap_count) * p.line_step];
    };
    T values[LINES][2] = {};

#pragma unroll
    for (int k = 0; k < 2 * LINES; k++)
        if (const Move move = k % 2 ? moves.second : moves.first;
            move.from >= 0 && first_line + k / 2 < p.lines)
            values[k / 2][k % 2] = at(move.from, first_line + k / 2);
    sync_block();
#pragma unroll
    for (int k = 0; k < 2 * LINES; k++)
        if (const Move move = k % 2 ? moves.second : moves.first;
            move.from >= 0 && first_line + k / 2 < p.lines)
            at(move.to, first_line + k / 2) = values[k / 2][k % 2];
}

template <class T>
__global__ void __launch_bounds__(THREADS) interchange_kernel(const __grid_constant__ Arguments<T> p)
{
    int *const partners = reinterpret_cast<int *>(shared_memory());
    const int64_t spans = (p.end - p.first + THREADS - 1) / THREADS;

    for (int64_t step = 0; step < spans; step++) {
        const int64_t start = p.first + (p.backward ? spans - 1 - step : step) * THREADS;
        const int count = int(smaller<int64_t>(THREADS, p.end - start));

        if (thread_index() < count)
            partners[thread_index()] = int(p.pivots.get(start + thread_index()) - start);
        sync_block();

        const Pair<Move> moves = moves_of_thread(partners, count, p.backward);
        for (int64_t line = int64_t(block_index()) * LINES; line < p.lines;
             line += int64_t(block_count()) * LINES)
            move_lines(p, p.a + start * p.place_step, line, moves);
    }
}

void launch_interchanges(Call *call, Interchanges x, Matrix a, bool of_rows, int64_t gap, int64_t count)
{
    constexpr int BLOCKS_PER_MULTIPROCESSOR = MINIATURE ? 1 : 4;
    const int64_t lines = (of_rows ? a.cols : a.rows) - count;
    const int64_t blocks =
        smaller(divide_up(lines, LINES), int64_t(card(call)->multiprocessors) * BLOCKS_PER_MULTIPROCESSOR);

    with_scalar(a.type, [&]<class T>(T) {
        if (lines > 0 && x.end > x.first)
            launch(call, interchange_kernel<T>, independent_blocks(blocks, THREADS, THREADS * sizeof(int)),
                   {Ipiv(x.ipiv), x.first, x.end, x.backward, elements<T>(a), of_rows ? 1 : a.ld,
                    of_rows ? a.ld : 1, lines, gap, count});
    });
}

} // namespace

void interchange_rows_around(Call *call, Interchanges interchanges, Matrix a, int64_t gap, int64_t count)
{
    launch_interchanges(call, interchanges, a, true, gap, count);
}

void interchange_columns(Call *call, Interchanges interchanges, Matrix a)
{
    launch_interchanges(call, interchanges, a, false, 0, 0);
}
