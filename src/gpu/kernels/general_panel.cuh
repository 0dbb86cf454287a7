// The steps that the panels of gebrd and geqp3 share. A lane has a reflector whose update is due.
//
// Columns go to the blocks in turn, and rows in runs of one for each warp. A reflector takes one grid
// barrier, which publishes its line and the blocks' sums over that. Each block then has the whole of a
// column's reflector, and multiplies its own columns by it.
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
    int width, shared_vectors;

    PanelArguments(Call *call, const GeneralPanel &p)
        : a(view<T>(p.a)), left(view<T>(p.left)), right(view<T>(p.right)), sums(view<T>(p.sums)),
          vectors(view<T>(p.vectors)), column(elements<T>(p.column)), row(elements<T>(p.row)),
          counter(elements<uint32_t>(p.counters)), expired(expiry_flag(call)), width(int(p.width)),
          shared_vectors(0)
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

    struct Shared {
        T *parts, *dots, *vectors;
        uint64_t *words;

        ANYWHERE Shared(Layout &layout, int elements)
            : parts(layout.take<T>(PANEL_WARPS * PANEL_SUMS)), dots(layout.take<T>(2 * GROUP * PANEL_WARPS)),
              vectors(layout.take<T>(elements)), words(layout.take<uint64_t>(2 * PANEL_WARPS))
        {
        }
    };

    // With up to so many of the block's vectors in shared memory.
    static Grid plan(const Call *call, PanelArguments<T> &p, int vectors)
    {
        const int64_t room = (card(call)->shared_bytes - int64_t(bytes_for<Shared>(2))) / int64_t(sizeof(T));

        p.shared_vectors =
            int(smaller<int64_t>(vectors, smaller(room, TUNED(panel_shared_elements)) / p.a.rows));
        return cooperating_blocks(p.sums.cols / 2, PANEL_THREADS,
                                  bytes_for<Shared>(p.shared_vectors * int(p.a.rows)));
    }

    const PanelArguments<T> &p;
    const int m, n;
    const Shared shared;
    T *const v, *const w; // the column's reflector, and the block's share of A times the row
    GridBarrier barrier;

    DEVICE explicit PanelSteps(const PanelArguments<T> &arguments)
        : p(arguments), m(int(p.a.rows)), n(int(p.a.cols)),
          shared(carve_shared<Shared>(p.shared_vectors * m)), v(vector(0)), w(vector(1)),
          barrier(p.counter, p.expired)
    {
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
        const int j = line.head, first = own_column_from(j + 1),
                  count = (n - first + block_count() - 1) / block_count();
        const T in_row = lane_index() < line.depth ? conjugate(p.left(lane_index(), j)) : T(0);
        // Successive steps go in opposite directions, so each finds the other's last columns in L2.
        const auto column = [&](int t) {
            return first + block_count() * (j % 2 ? larger(count - 1 - t, 0) : smaller(t, count - 1));
        };
        Group previous = {};

        keep_reflector<MULTIPLIES>(line, r);
        for (int t = 0; t < count; t += GROUP) {
            Group group = {};
            T dots[GROUP] = {}, factors[GROUP], tops[GROUP];
            T *const slots = shared.dots + t / GROUP % 2 * GROUP * PANEL_WARPS;

#pragma unroll
            for (int q = 0; q < GROUP; q++) {
                group.columns[q] = &p.a(0, column(t + q));
                factors[q] = lane_index() < line.depth ? p.right(lane_index(), column(t + q)) : T(0);
                tops[q] = group.columns[q][j];
                if (t + GROUP + q < count)
                    prefetch_column(column(t + GROUP + q));
            }
            if (MULTIPLIES && t > 0)
                pass<true, true>(group, dots, previous);
            else
                pass<true, false>(group, dots, previous);
            const T dot = transposed_sum<WARP>(dots);
            if (lane_index() < GROUP)
                slots[lane_index() * PANEL_WARPS + warp_index()] = dot;
            sync_block();
#pragma unroll
            for (int q = 0; q < GROUP; q++) {
                const T part = lane_index() < PANEL_WARPS ? slots[q * PANEL_WARPS + lane_index()] : T(0);
                const T y = conjugate(r.h.tau) * lanes_sum<WARP>(part - conjugate(r.projection) * factors[q]);
                const T x = conjugate(tops[q] - lanes_sum<WARP>(in_row * factors[q]) - y);

                group.weights[q] = t + q < count && column(t + q) > j + 1 ? x : T(0);
                if (thread_index() == line.depth && t + q < count) {
                    p.right(line.depth, column(t + q)) = y;
                    p.row[column(t + q)] = x;
                }
            }
            previous = group;
        }
        if (MULTIPLIES && count > 0)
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

    int exchanges = 0;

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
            T fresh[ROWS][GROUP], old[ROWS][GROUP];

#pragma unroll
            for (int k = 0; k < ROWS * GROUP; k++) {
                const int i = smaller(top + k / GROUP * PANEL_THREADS, m - 1);
                fresh[k / GROUP][k % GROUP] = DOTS ? group.columns[k % GROUP][i] : T(0);
                old[k / GROUP][k % GROUP] = ADDS ? previous.columns[k % GROUP][i] : T(0);
            }
#pragma unroll
            for (int k = 0; k < ROWS; k++)
                if (const int i = top + k * PANEL_THREADS; i < m) {
                    const T element = DOTS ? conjugate(v[i]) : T(0);
                    T sum = ADDS ? w[i] : T(0);
#pragma unroll
                    for (int q = 0; q < GROUP; q++) {
                        add_product(dots[q], element, fresh[k][q]);
                        add_product(sum, old[k][q], previous.weights[q]);
                    }
                    if (ADDS)
                        w[i] = sum;
                }
        }
    }

    DEVICE void add_to_w(const Group &group) const
    {
        T unused[GROUP] = {};
        pass<false, true>(group, unused, group);
    }
};
