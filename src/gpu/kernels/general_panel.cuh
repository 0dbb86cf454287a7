// The steps that the panels of gebrd and geqp3 share. A lane has a reflector whose update is due.
//
// Columns go to the blocks in turn, and rows in runs of one for each warp. A reflector takes one grid
// barrier, which publishes its line and the blocks' sums over that. Each block then has the whole of a
// column's reflector, and multiplies its own columns by it. It has copies of the last few of those in shared
// memory, whose rows above the reflector may be out of date.
#pragma once

#include "general_panel.h"
#include "waiting.cuh"

static_assert(PANEL_DEPTH == WARP);

constexpr int PANEL_THREADS = block_size(512), PANEL_WARPS = PANEL_THREADS / WARP;

template <class T>
struct PanelArguments {
    View<T> a, left, right, sums, vectors;
    T *column, *row;
    uint32_t *counter;
    int *expired;
    int width, shared_vectors, copies;

    PanelArguments(Call *call, const GeneralPanel &p)
        : a(view<T>(p.a)), left(view<T>(p.left)), right(view<T>(p.right)), sums(view<T>(p.sums)),
          vectors(view<T>(p.vectors)), column(elements<T>(p.column)), row(elements<T>(p.row)),
          counter(elements<uint32_t>(p.counters)), expired(expiry_flag(call)), width(int(p.width)),
          shared_vectors(0), copies(0)
    {
    }
};

// A column, or the adjoint of a row, from its head on.
template <class T>
struct Line {
    const T *x;
    View<T> pending;
    int head, depth, run;

    // A warp's items are the same in every step.
    template <class Visit>
    DEVICE void each_own(int first, Visit visit) const
    {
        const int step = PANEL_WARPS * block_count();
        const int start =
            run == 1 ? warp_index() * block_count() + block_index() : block_index() * run + warp_index();

        for (int i = start < first ? start + (first - start + step - 1) / step * step : start;
             i < pending.cols; i += step)
            visit(i);
    }
};

template <class T>
struct Reflection {
    Reflector<T> h;
    Real<T> factor;
    T projection; // the lane's row of pending, times the reflector

    DEVICE T element(const Line<T> &line, int i) const
    {
        return i == line.head ? 1 : line.x[i] * factor * h.scale;
    }
};

template <class T>
class PanelSteps
{
public:
    using R = Real<T>;

    // The columns that are read together, and a thread's rows of them.
    static constexpr int GROUP = 2, ROWS = sizeof(T) > 8 ? 2 : 4;
    // A round's columns have their partial sums in shared memory at once. A warp adds their pending updates.
    static constexpr int PER_WARP = 2, ROUND = PER_WARP * PANEL_WARPS;
    static_assert(ROUND % GROUP == 0);
    static constexpr int MOST_COPIES = 32;

    struct Shared {
        T *parts, *dots, *dues, *tops, *vectors;
        uint64_t *words;

        ANYWHERE Shared(Layout &layout, int elements)
            : parts(layout.take<T>(PANEL_WARPS * PANEL_SUMS)), dots(layout.take<T>(PANEL_WARPS * ROUND)),
              dues(layout.take<T>(ROUND)), tops(layout.take<T>(ROUND)), vectors(layout.take<T>(elements)),
              words(layout.take<uint64_t>(2 * PANEL_WARPS))
        {
        }
    };

    // With up to so many of the block's vectors in shared memory.
    static Grid plan(const Call *call, PanelArguments<T> &p, int vectors)
    {
        const int64_t blocks = p.sums.cols / 2;
        const int64_t room = (card(call)->shared_bytes - int64_t(bytes_for<Shared>(2))) / int64_t(sizeof(T));

        p.shared_vectors =
            int(smaller<int64_t>(vectors, smaller(room, TUNED(panel_shared_elements)) / p.a.rows));
        if (p.shared_vectors == vectors) {
            const int64_t fit = smaller(room, TUNED(panel_copied_bytes) / int64_t(sizeof(T))) / p.a.rows;
            const int64_t wanted = smaller<int64_t>(divide_up(p.a.cols, blocks), MOST_COPIES);

            p.copies = int(smaller(larger<int64_t>(fit - vectors, 0), wanted));
        }
        return cooperating_blocks(blocks, PANEL_THREADS,
                                  bytes_for<Shared>((p.shared_vectors + p.copies) * int(p.a.rows)));
    }

    const PanelArguments<T> &p;
    const int m, n;
    const Shared shared;
    T *const v, *const w; // the column's reflector, and the block's share of A times the row
    GridBarrier barrier;

    DEVICE explicit PanelSteps(const PanelArguments<T> &arguments)
        : p(arguments), m(int(p.a.rows)), n(int(p.a.cols)),
          shared(carve_shared<Shared>((p.shared_vectors + p.copies) * m)), v(vector(0)), w(vector(1)),
          barrier(p.counter, p.expired)
    {
        for (int c = own_column_from(larger(n - p.copies * block_count(), 0)); c < n; c += block_count()) {
            const int number = (n - 1 - c) / block_count();
#pragma unroll 8
            for (int i = thread_index(); i < m; i += PANEL_THREADS)
                copy(number)[i] = p.a(i, c);
            current_copies |= 1U << number;
        }
    }

    // One of the block's columns has changed.
    DEVICE void drop_copy(int c)
    {
        if (const int number = (n - 1 - c) / block_count(); number < MOST_COPIES)
            current_copies &= ~(1U << number);
    }

    DEVICE Line<T> column_at(int j, int depth) const
    {
        return {p.column, p.left, j, depth, PANEL_WARPS};
    }

    DEVICE Line<T> row_at(int j, int depth) const
    {
        return {p.row, p.right, j + 1, depth, 1};
    }

    // The first of the block's columns from this one on.
    DEVICE static int own_column_from(int first)
    {
        return first + (block_index() + block_count() - first % block_count()) % block_count();
    }

    // What element i of a column has still to lose, given the lane's element of right.
    DEVICE T due_in_row(int i, int depth, T factor) const
    {
        return warp_sum(lane_index() < depth ? conjugate(p.left(lane_index(), i)) * factor : T(0));
    }

    // One more than the largest biased exponent, or zero if all are zero.
    DEVICE uint32_t exponent_of(const T *x, int first, int end) const
    {
        uint32_t largest = 0;

        for (int i = first + thread_index(); i < end; i += PANEL_THREADS)
            largest = larger(largest, biased_exponent(x[i]) + (size_of(x[i]) > 0));
        largest = warp_max(largest);
        sync_block();
        if (lane_index() == 0)
            shared.words[warp_index()] = largest;
        sync_block();
        return warp_max(uint32_t(shared.words[lane_index() % PANEL_WARPS]));
    }

    // If the plain sums have overflowed or lost digits, they are taken again after rescaled(factor).
    template <class Rescaled>
    DEVICE Reflection<T> reflector(const Line<T> &line, Rescaled rescaled)
    {
        Sums sums = sum_over(line, 1);
        int exponent = 0;

        if (!(sums.squares >= Format<R>::SAFE_LEAST && sums.squares <= Format<R>::SAFE_MOST)) {
            const uint32_t above = exponent_of(line.x, line.head + 1, int(line.pending.cols));

            exponent = exponent_above<T>(larger(above, 1U) - 1, 0);
            if (above > 0) {
                rescaled(power_of_two<T>(-exponent));
                sums = sum_over(line, power_of_two<T>(-exponent));
            }
        }
        const Reflector<T> h = make_reflector(sums.head, sums.squares, exponent);
        return {h, power_of_two<T>(-exponent), sums.head_pending + h.scale * sums.product};
    }

    // Keeps a column's reflector, and sets right's next row and the row that follows in the block's own
    // columns. With MULTIPLIES, w becomes the product of those columns with the row's tail, while they are
    // still in the cache.
    template <bool MULTIPLIES>
    DEVICE void reflect_columns(const Line<T> &line, const Reflection<T> &r)
    {
        const int first = own_column_from(line.head + 1);
        const Sweep sweep = {first, (n - first + block_count() - 1) / block_count(), line.head % 2 == 1};
        Group previous = {};

        keep_reflector<MULTIPLIES>(line, r);
        for (int start = 0; start < sweep.count; start += ROUND) {
            if (start > 0)
                sync_block();
            reflect_round<MULTIPLIES>(line, r, sweep, start, previous);
        }
        if (MULTIPLIES && sweep.count > 0)
            add_to_w(previous);
    }

    // Makes w anew, with the row's tail times a factor.
    DEVICE void multiply_again(int j, R factor)
    {
        for (int i = thread_index(); i < m; i += PANEL_THREADS)
            w[i] = 0;
        for (int c = own_column_from(j + 2); c < n; c += block_count()) {
            Group group = {{}, {p.row[c] * factor}};

            for (const T *&column : group.columns)
                column = &p.a(0, c);
            add_to_w(group);
        }
    }

    DEVICE void publish_w() const
    {
        for (int i = thread_index(); i < m && p.shared_vectors > 1; i += PANEL_THREADS)
            p.vectors(i, 2 * block_index() + 1) = w[i];
    }

private:
    struct Sums {
        T product;
        R squares;
        T head, head_pending; // loaded along with the blocks' sums
    };

    struct Group {
        const T *columns[GROUP];
        T weights[GROUP];
    };

    // The block's columns. Successive steps go in opposite directions, so each finds the other's last columns
    // in L2.
    struct Sweep {
        int first, count;
        bool backwards;

        // Beyond the end, it is the last one.
        DEVICE int from_last(int t) const
        {
            return backwards ? smaller(t, count - 1) : larger(count - 1 - t, 0);
        }

        DEVICE int column(int t) const
        {
            return first + block_count() * (count - 1 - from_last(t));
        }
    };

    int exchanges = 0;
    uint32_t current_copies = 0;

    // They count from the block's last column.
    DEVICE T *copy(int number) const
    {
        return shared.vectors + (p.shared_vectors + number) * m;
    }

    DEVICE bool has_copy(int number) const
    {
        return number < MOST_COPIES && (current_copies >> number & 1);
    }

    DEVICE T *vector(int number) const
    {
        return number < p.shared_vectors ? shared.vectors + number * m
                                         : &p.vectors(0, 2 * block_index() + number);
    }

    DEVICE void share(Sums sums) const
    {
        shared.parts[warp_index() * PANEL_SUMS + lane_index()] = sums.product;
        if (lane_index() == 0)
            shared.parts[warp_index() * PANEL_SUMS + PANEL_DEPTH] = sums.squares;
        sync_block();
    }

    // Over the line's tail in all blocks. Two sets of their sums take turns.
    DEVICE Sums sum_over(const Line<T> &line, R factor)
    {
        const int set = exchanges++ % 2 * block_count();
        Sums own = {}, others = {};

        sync_block();
        line.each_own(line.head + 1, [&](int i) {
            const T x = line.x[i] * factor;
            add_product(own.product, lane_index() < line.depth ? line.pending(lane_index(), i) : T(0), x);
            own.squares += real_dot(x, x);
        });
        share(own);
        if (thread_index() < PANEL_SUMS)
            p.sums(thread_index(), set + block_index()) =
                fold<PANEL_WARPS>(shared.parts + thread_index(), PANEL_SUMS);
        barrier.pass();

        const T head = line.x[line.head],
                head_pending = lane_index() < line.depth ? line.pending(lane_index(), line.head) : T(0);
#pragma unroll 9
        for (int b = warp_index(); b < block_count(); b += PANEL_WARPS) {
            others.product += p.sums(lane_index(), set + b);
            others.squares += real(p.sums(PANEL_DEPTH, set + b));
        }
        share(others);
        return {fold<PANEL_WARPS>(shared.parts + lane_index(), PANEL_SUMS),
                real(fold<PANEL_WARPS>(shared.parts + PANEL_DEPTH, PANEL_SUMS)), head, head_pending};
    }

    // A thread reads only the elements of v and w that it has written.
    template <bool MULTIPLIES>
    DEVICE void keep_reflector(const Line<T> &line, const Reflection<T> &r) const
    {
#pragma unroll 4
        for (int i = thread_index(); i < m; i += PANEL_THREADS) {
            v[i] = i < line.head ? T(0) : r.element(line, i);
            if (MULTIPLIES)
                w[i] = 0;
        }
        if (lane_index() == line.depth)
            line.each_own(line.head, [&](int i) {
                const T element = r.element(line, i);
                p.left(line.depth, i) = conjugate(element);
                p.a(i, line.head) = i == line.head ? r.h.beta : element;
            });
    }

    DEVICE bool exceeds_cache() const
    {
        constexpr int64_t USABLE_L2_BYTES = 32 << 20;
        return int64_t(m) * n > USABLE_L2_BYTES / int64_t(sizeof(T));
    }

    // Keeps memory busy while the warps wait for each other.
    DEVICE void prefetch_column(int c) const
    {
        constexpr int LINE = 128 / sizeof(T), MOST = 32768 / sizeof(T);

        for (int i = thread_index() * LINE; i < smaller(m, MOST); i += PANEL_THREADS * LINE)
            prefetch(&p.a(i, c));
    }

    // dots += v^H group, and w += previous times its weights. The loads of a few rows go ahead of the stores.
    template <bool DOTS, bool ADDS>
    DEVICE void pass(const Group &group, T (&dots)[GROUP], const Group &previous) const
    {
        for (int top = thread_index(); top < m; top += ROWS * PANEL_THREADS) {
            T fresh[ROWS][GROUP], old[ROWS][GROUP], sums[ROWS];

#pragma unroll
            for (int k = 0; k < ROWS * GROUP; k++) {
                const int i = smaller(top + k / GROUP * PANEL_THREADS, m - 1);
                fresh[k / GROUP][k % GROUP] = DOTS ? group.columns[k % GROUP][i] : T(0);
                old[k / GROUP][k % GROUP] = ADDS ? previous.columns[k % GROUP][i] : T(0);
            }
            // Under a condition, these would draw the loads down to them.
#pragma unroll
            for (int k = 0; k < ROWS; k++) {
                const int i = top + k * PANEL_THREADS;
                const T element = DOTS && i < m ? conjugate(v[i]) : T(0);

                sums[k] = ADDS && i < m ? w[i] : T(0);
#pragma unroll
                for (int q = 0; q < GROUP; q++) {
                    add_product(dots[q], element, fresh[k][q]);
                    add_product(sums[k], old[k][q], previous.weights[q]);
                }
            }
#pragma unroll
            for (int k = 0; k < ROWS; k++)
                if (ADDS && top + k * PANEL_THREADS < m)
                    w[top + k * PANEL_THREADS] = sums[k];
        }
    }

    // Returns a column's element of the row that follows. That may be mere rounding, and its reflector must
    // have the bits that w was made with. So it is computed in one place, whose products are fused in one
    // way.
    DEVICE T reflect_top(const Line<T> &line, const Reflection<T> &r, int slot, int c, bool keeps) const
    {
        const T y = conjugate(r.h.tau) * (fold<PANEL_WARPS>(shared.dots + slot, ROUND) - shared.dues[slot]);
        const T element = conjugate(shared.tops[slot] - y);

        if (keeps) {
            p.right(line.depth, c) = y;
            p.row[c] = element;
        }
        return element;
    }

    // Only the product with the row makes the warps wait for each other after each group.
    template <bool MULTIPLIES>
    DEVICE void reflect_round(const Line<T> &line, const Reflection<T> &r, Sweep sweep, int start,
                              Group &previous) const
    {
        const int j = line.head, end = smaller(start + ROUND, sweep.count);
        const T in_row = lane_index() < line.depth ? conjugate(p.left(lane_index(), j)) : T(0);
        T factors[PER_WARP], tops[PER_WARP];

#pragma unroll
        for (int k = 0; k < PER_WARP; k++) {
            const int c = sweep.column(start + k * PANEL_WARPS + warp_index());
            factors[k] = lane_index() < line.depth ? p.right(lane_index(), c) : T(0);
            tops[k] = p.a(j, c);
        }
        for (int t = start; t < end; t += GROUP) {
            Group group = {};
            T dots[GROUP] = {};

#pragma unroll
            for (int q = 0; q < GROUP; q++) {
                const int number = sweep.from_last(t + q);

                group.columns[q] = has_copy(number) ? copy(number) : &p.a(0, sweep.column(t + q));
                if (MULTIPLIES && exceeds_cache() && t + GROUP + q < sweep.count &&
                    !has_copy(sweep.from_last(t + GROUP + q)))
                    prefetch_column(sweep.column(t + GROUP + q));
            }
            if (MULTIPLIES && t > 0)
                pass<true, true>(group, dots, previous);
            else
                pass<true, false>(group, dots, previous);
            const T dot = transposed_sum<WARP>(dots);
            if (lane_index() < GROUP)
                shared.dots[warp_index() * ROUND + t - start + lane_index()] = dot;
#pragma unroll
            for (int k = 0; k < PER_WARP; k++)
                if (const int slot = k * PANEL_WARPS + warp_index(); t == start && start + slot < end)
                    share_pending(slot, conjugate(r.projection) * factors[k], in_row * factors[k], tops[k]);
            if (MULTIPLIES) {
                const int own = t + lane_index() % GROUP, c = sweep.column(own);

                sync_block();
                const T element =
                    own < end ? reflect_top(line, r, own - start, c, thread_index() < GROUP) : T(0);
#pragma unroll
                for (int q = 0; q < GROUP; q++)
                    group.weights[q] = shuffle(c > j + 1 ? element : T(0), q);
                previous = group;
            }
        }
        if (MULTIPLIES)
            return;
        sync_block();
        if (const int t = start + thread_index(); t < end)
            reflect_top(line, r, thread_index(), sweep.column(t), true);
    }

    // The lanes' terms of what a column's product with v, and its top element, have still to lose.
    DEVICE void share_pending(int slot, T of_product, T of_top, T top) const
    {
        const T terms[] = {of_product, of_top};
        const T sum = transposed_sum<WARP>(terms);

        if (lane_index() == 0)
            shared.dues[slot] = sum;
        if (lane_index() == 1)
            shared.tops[slot] = top - sum;
    }

    DEVICE void add_to_w(const Group &group) const
    {
        T unused[GROUP] = {};
        pass<false, true>(group, unused, group);
    }
};
