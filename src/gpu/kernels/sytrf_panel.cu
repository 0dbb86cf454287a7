// One panel of the Bunch-Kaufman factorization, with the pivot search on the device, in one launch.
//
// ^H stands for ^T if the matrix is complex symmetric.
//
// The matrix is only read. To evaluate a column is to compute it as A(:, p) - L W(p, :)^H and to find its
// largest element; a pivot takes one or two evaluations. A block owns consecutive rows and keeps their part
// of L in shared memory. Rows are never moved: each carries the position that the interchanges have given it.
// The blocks exchange their largest elements, and each takes the same decision from them.
//
// Evaluated columns go to global memory, where a value is polled for until it is written. An evaluation's
// barriers publish, in turn: row p of W, the terms of the sums, the warps' candidates, and the other blocks'
// candidates.
#include "pivots.cuh"
#include "waiting.cuh"

namespace
{

constexpr int THREADS = block_size(512), WARPS = THREADS / WARP;
constexpr int MOST_GROUPS = 8; // the threads that share the sum of one row

// Each block's message has a cache line to itself.
constexpr int LINE_BYTES = 128;
template <class T>
constexpr int MESSAGE_STEP = LINE_BYTES / sizeof(Message<T>);

// A message's tag holds the number of the evaluation, a position and a row.
constexpr int INDEX_BITS = 20, NO_ROW = (1 << INDEX_BITS) - 1;

template <class T>
struct Arguments {
    View<T> a, l, factors, evaluated;
    void *ipiv;
    bool wide_ipiv, reversed, hermitian;
    int64_t *info;
    int32_t *start, *positions, *sources;
    int top, stop, rows; // rows of each block
    Message<T> *messages;
    int *expired;
};

template <class T>
struct alignas(16) Candidate {
    T value;
    int position, row;
};

template <class T>
struct Column {
    int number; // of the evaluation
    T diagonal;
    Candidate<T> largest; // off the diagonal
};

template <class T>
struct Shared {
    int groups;
    Candidate<T> *own, *others;
    T *l, *terms, *w_row, *columns, *diagonal;
    int *positions, *row_at, *sources;

    ANYWHERE Shared(Layout &layout, int rows, int width)
        : groups(smaller(larger(THREADS / rows, 1), MOST_GROUPS))
    {
        own = layout.take<Candidate<T>>(WARPS);
        others = layout.take<Candidate<T>>(WARPS);
        l = layout.take<T>(width * rows);
        terms = layout.take<T>(groups * rows);
        w_row = layout.take<T>(width);
        columns = layout.take<T>(2 * rows);
        diagonal = layout.take<T>(1);
        positions = layout.take<int>(rows);
        row_at = layout.take<int>(width + 1); // from the panel's first position on
        sources = layout.take<int>(width);
    }
};

// An interchange brings the row of first.largest, whose column is second, to the pivot's last position.
// Without one, second is first.
template <class T>
struct Pivot {
    int order;
    bool interchange;
    Column<T> first, second;
};

template <class T>
class Panel
{
public:
    DEVICE explicit Panel(const Arguments<T> &arguments)
        : p(arguments), width(int(p.l.cols)), shared(carve_shared<Shared<T>>(p.rows, width)),
          top(p.top + block_index() * p.rows), owned(smaller(p.rows, int(p.a.rows) - top)), start(*p.start),
          k(start), waiter(p.expired)
    {
        for (int r = thread_index(); r < owned; r += THREADS)
            shared.positions[r] = top + r;
        for (int j = thread_index(); j <= width; j += THREADS)
            shared.row_at[j] = start + j;
        sync_block();
    }

    DEVICE void factor()
    {
        while (k < p.stop) {
            const int displaced[2] = {shared.row_at[k - start], shared.row_at[k - start + 1]};
            prefetch_column(k + 4);
            const Pivot<T> pivot = choose(displaced[0]);
            const int leaving = pivot.order == 1 ? displaced[0] : displaced[1];

            if (thread_index() == THREADS - 1)
                record(pivot, leaving);
#pragma unroll 1
            for (int r = thread_index(); r < owned; r += THREADS)
                eliminate(r, pivot, leaving);
            k += pivot.order;
            sync_block();
        }
    }

    DEVICE void store() const
    {
        each_share([&](int r, int group) {
            const int position = shared.positions[r];
            for (int j = group; j < width; j += shared.groups)
                p.l(position, j) = position >= k && j < k - start ? shared.l[j * p.rows + r] : 0;
            if (group == 0)
                p.positions[top + r] = position;
        });
        if (block_index() > 0)
            return;
        for (int j = thread_index(); j < k - start; j += THREADS)
            p.sources[j] = shared.sources[j];
        if (thread_index() == 0)
            p.start[1] = k;
    }

private:
    const Arguments<T> &p;
    const int width;
    const Shared<T> shared;
    const int top, owned, start;
    const int own_row = thread_index() % p.rows, own_group = thread_index() / p.rows;
    int k; // the position of the next pivot
    int evaluations = 0;
    Waiter waiter;

    template <class Visit>
    DEVICE void each_share(Visit visit) const
    {
#pragma unroll 1
        for (int r = own_row; r < owned && own_group < shared.groups; r += THREADS)
            visit(r, own_group);
    }

    // The first column to be evaluated is nearly always the next one in memory.
    DEVICE void prefetch_column(int j) const
    {
        constexpr int PER_SECTOR = 32 / sizeof(T);
        const int r = (THREADS - 1 - thread_index()) * PER_SECTOR;
        if (r < owned && top + r >= j)
            prefetch(&p.a(top + r, j));
    }

    // Magnitudes are compared by their bits, so that even NaNs have an order.
    DEVICE static uint64_t size(const Candidate<T> &c)
    {
        return bits_of(size_of(c.value));
    }

    // Of equal elements, LAPACK takes the one with the lowest index in the caller's matrix.
    DEVICE uint32_t precedence(const Candidate<T> &c) const
    {
        return uint32_t(c.row == NO_ROW ? 0 : p.reversed ? c.position + 1 : NO_ROW - c.position);
    }

    DEVICE Candidate<T> better(const Candidate<T> &a, const Candidate<T> &b) const
    {
        return size(b) > size(a) || (size(b) == size(a) && precedence(b) > precedence(a)) ? b : a;
    }

    // Stores the best candidate of each of the warps that the first count threads are in.
    DEVICE void store_best(const Candidate<T> &c, int count, Candidate<T> *of_warps) const
    {
        if (warp_index() * WARP >= count)
            return;
        const uint32_t high = uint32_t(size(c) >> (8 * sizeof(Real<T>) - 32)), low = uint32_t(size(c));
        bool best = high == warp_max(high);
        uint32_t lanes = warp_vote(best);
        if (lanes & (lanes - 1)) {
            best &= low == warp_max(best ? low : 0);
            best &= precedence(c) == warp_max(best ? precedence(c) : 0);
            lanes = warp_vote(best);
        }
        if (lane_index() == lowest_lane(lanes))
            of_warps[warp_index()] = c;
    }

    DEVICE Candidate<T> best_of(const Candidate<T> *of_warps, int count) const
    {
        Candidate<T> best = of_warps[0];
#pragma unroll 1
        for (int warp = 1; warp * WARP < smaller(count, THREADS); warp++)
            best = better(best, of_warps[warp]);
        return best;
    }

    DEVICE T stored(int i, int j) const
    {
        return p.a(larger(i, j), smaller(i, j));
    }

    DEVICE void sum_terms(int column)
    {
        const int done = k - start;
#pragma unroll 1
        for (int j = THREADS - 1 - thread_index(); j < done; j += THREADS)
            shared.w_row[j] =
                -mirrored(waiter.value_at(&p.evaluated(column, shared.sources[j])), p.hermitian);
        sync_block();

        each_share([&](int r, int group) {
            const T *l = shared.l + r;
            const int step = shared.groups;
            T even = 0, odd = 0;
            int j = group;
#pragma unroll 4
            for (; j + step < done; j += 2 * step) {
                add_product(even, l[j * p.rows], shared.w_row[j]);
                add_product(odd, l[(j + step) * p.rows], shared.w_row[j + step]);
            }
            if (j < done)
                add_product(even, l[j * p.rows], shared.w_row[j]);
            shared.terms[group * p.rows + r] = even + odd;
        });
        sync_block();
    }

    // The element at known.row is taken from known, so that the two columns of a pivot agree where they
    // cross.
    DEVICE Column<T> evaluate(int column, T *values, const Candidate<T> &known)
    {
        Candidate<T> best = {0, 0, NO_ROW};

        // The first load is under way during the sums.
        const T early = thread_index() < owned ? stored(top + thread_index(), column) : 0;
        sum_terms(column);
#pragma unroll 1
        for (int r = thread_index(); r < owned; r += THREADS) {
            T terms[MOST_GROUPS];
#pragma unroll
            for (int group = 0; group < MOST_GROUPS; group++)
                terms[group] = group < shared.groups ? shared.terms[group * p.rows + r] : 0;
            if (shared.positions[r] < k)
                continue;
            T value = fold<MOST_GROUPS>(terms) + mirrored(r < THREADS ? early : stored(top + r, column),
                                                          p.hermitian && top + r < column);
            if (top + r == column && p.hermitian)
                value = real(value);
            values[r] = value = top + r == known.row ? mirrored(known.value, p.hermitian) : value;
            publish(&p.evaluated(top + r, evaluations), value);
            if (top + r != column)
                best = better(best, {value, shared.positions[r], top + r});
        }
        store_best(best, owned, shared.own);
        sync_block();
        return exchange(column);
    }

    // Two sets of messages take turns: a block can only start the exchange after next when all have finished
    // this one.
    DEVICE Column<T> exchange(int column)
    {
        Message<T> *messages = p.messages + evaluations % 2 * block_count() * MESSAGE_STEP<T>;
        const uint64_t number = uint64_t(evaluations);
        Candidate<T> best = {0, 0, NO_ROW};

        if (thread_index() == THREADS - WARP - 1) {
            const Candidate<T> c = best_of(shared.own, owned);
            const uint64_t tag =
                (number << INDEX_BITS | uint64_t(c.position)) << INDEX_BITS | uint64_t(c.row);
            Message<T>(c.value, tag).send(messages + block_index() * MESSAGE_STEP<T>);
        }
#pragma unroll 1
        for (int block = thread_index(); block < block_count(); block += THREADS) {
            Message<T> message;
            const auto arrived = [&] {
                message = Message<T>::peek(messages + block * MESSAGE_STEP<T>);
                return message.tag() >> 2 * INDEX_BITS == number;
            };
            if (waiter.until(arrived))
                best = better(best, {message.value(), int(message.tag() >> INDEX_BITS & NO_ROW),
                                     int(message.tag() & NO_ROW)});
        }
        store_best(best, block_count(), shared.others);
        if (thread_index() == THREADS - 1)
            *shared.diagonal = waiter.value_at(&p.evaluated(column, evaluations));
        sync_block();
        return {evaluations++, *shared.diagonal, best_of(shared.others, block_count())};
    }

    DEVICE Pivot<T> choose(int row)
    {
        const Column<T> first = evaluate(row, shared.columns, {0, 0, NO_ROW});
        const Real<T> diagonal = size_of(first.diagonal), in_column = size_of(first.largest.value);

        if (is_large_enough(diagonal, in_column))
            return {1, false, first, first};
        const Column<T> second =
            evaluate(first.largest.row, shared.columns + p.rows, {first.largest.value, 0, row});
        const Real<T> in_row = size_of(second.largest.value);
        if (is_large_enough(diagonal, in_column, in_row))
            return {1, false, first, first};
        return {is_large_enough(size_of(second.diagonal), in_row) ? 1 : 2, true, first, second};
    }

    // The number, from 1, of a position in the caller's matrix.
    DEVICE int64_t callers_index(int position) const
    {
        return p.reversed ? p.a.rows - position : position + 1;
    }

    DEVICE void record(const Pivot<T> &pivot, int leaving)
    {
        const int j = k - start, target = pivot.interchange ? pivot.first.largest.position : k;
        const int64_t entry = pivot.order == 1 ? callers_index(target) : -callers_index(target);

        if (pivot.interchange && uint32_t(target - start) <= uint32_t(width))
            shared.row_at[target - start] = leaving;
        for (int i = 0; i < pivot.order; i++) {
            shared.sources[j + i] = i < pivot.order - 1 ? pivot.first.number : pivot.second.number;
            if (block_index() == 0 && p.wide_ipiv)
                static_cast<int64_t *>(p.ipiv)[k + i] = entry;
            else if (block_index() == 0)
                static_cast<int32_t *>(p.ipiv)[k + i] = int32_t(entry);
        }
        if (block_index() == 0 && !pivot.interchange && !(size_of(pivot.first.diagonal) > 0) && *p.info == 0)
            *p.info = callers_index(k);
    }

    // Quotients, not reciprocals: that of a subnormal pivot is infinite.
    DEVICE void eliminate(int r, const Pivot<T> &pivot, int leaving) const
    {
        const int j = k - start;
        int position = shared.positions[r];
        if (position < k) {
            for (int i = 0; i < pivot.order; i++)
                shared.l[(j + i) * p.rows + r] = 0;
            return;
        }
        if (pivot.interchange && top + r == pivot.first.largest.row)
            position = k + pivot.order - 1;
        else if (pivot.interchange && top + r == leaving)
            position = pivot.first.largest.position;
        shared.positions[r] = position;

        if (pivot.order == 1) {
            const T d = pivot.second.diagonal, w = shared.columns[(pivot.interchange ? p.rows : 0) + r];
            p.factors(position, j) = shared.l[j * p.rows + r] =
                position == k || d == T(0) ? w : quotient(w, d);
            return;
        }
        const TwoByTwo<T> d(pivot.first.diagonal, pivot.first.largest.value, pivot.second.diagonal,
                            p.hermitian);
        const Pair<T> w = {shared.columns[r], shared.columns[p.rows + r]};
        const Pair<T> l = position <= k + 1 ? w : d.divide_row(w);
        p.factors(position, j) = shared.l[j * p.rows + r] = l.first;
        p.factors(position, j + 1) = shared.l[(j + 1) * p.rows + r] = l.second;
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) sytrf_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    Panel<T> panel(p);
    panel.factor();
    panel.store();
}

// Doubling keeps all threads busy in the sums.
int rows_per_block(const Call *call, int64_t n)
{
    const int64_t needed = divide_up(n, tuning(call)->multiprocessors);
    int64_t rows = tuning(call)->sytrf_rows;
    while (rows < needed && rows < THREADS / 4)
        rows *= 2;
    return int(larger(rows, needed));
}

} // namespace

int64_t sytrf_panel_width(const Call *call, Type type, int64_t n)
{
    const Tuning *sizes = tuning(call);
    int width = int(n >= sizes->sytrf_wide_from ? sizes->sytrf_wide_block : sizes->sytrf_block);
    with_scalar(type, [&]<class T>(T) {
        while (width > 0 &&
               bytes_for<Shared<T>>(rows_per_block(call, n), width) > size_t(card(call)->shared_bytes))
            width -= width > 16 ? 16 : 1;
    });
    return n < NO_ROW ? width : 0;
}

int64_t sytrf_panel_messages(const Call *call)
{
    return 2 * tuning(call)->multiprocessors * MESSAGE_STEP<Complex<double>>;
}

void sytrf_panel(Call *call, const SytrfPanel *panel)
{
    const int64_t height = panel->a.rows - panel->top;
    const int rows = rows_per_block(call, height);

    with_scalar(panel->a.type, [&]<class T>(T) {
        launch(call, sytrf_panel_kernel<T>,
               cooperating_blocks(divide_up(height, rows), THREADS,
                                  bytes_for<Shared<T>>(rows, int(panel->l.cols))),
               {view<T>(panel->a), view<T>(panel->l), view<T>(panel->factors), view<T>(panel->evaluated),
                panel->ipiv.data, panel->ipiv.type == INT64, panel->reversed, panel->hermitian,
                elements<int64_t>(panel->info), elements<int32_t>(panel->start),
                elements<int32_t>(panel->positions), elements<int32_t>(panel->sources), int(panel->top),
                int(panel->stop), rows, elements<Message<T>>(panel->messages), expiry_flag(call)});
    });
}
