// A panel of gehrd. With Q = I - W V^H so far and Y = A W, a column x of A - Y V^H becomes x - V (W^H x), and
// gives the reflector v. Then
//
//     w = tau (v - W V^H v),   y = tau (A v - Y V^H v).
//
// Rows go to the blocks in turn. The device has A^H, so a row lies together, and its product with v stays
// within its block. A warp owns some rows of the panel, V, W and Y, with a lane for each column. Shared
// memory has, as far as it reaches: v, those rows, and whole rows of A, which the panel does not change.
//
// There is no grid barrier. The blocks poll for each other's parts of W^H x, of x, and of V^H v, and the last
// are needed only after the product with A.
#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

namespace
{

static_assert(PANEL_DEPTH == WARP);

constexpr int THREADS = block_size(512), WARPS = THREADS / WARP;
// The rows that are read together, and those whose partial sums are in shared memory at once.
constexpr int GROUP = 4, ROUND = 2 * WARPS;
static_assert(ROUND % GROUP == 0);

// A thread's elements of each row that are read together.
template <class T>
constexpr int ELEMENTS = sizeof(T) > 8 ? 2 : 4;

enum Part { OF_A, OF_V, OF_W, OF_Y, PARTS };

// What is in shared memory: a number of rows of the parts, and of vectors, of which v is the first.
struct Plan {
    int rows, vectors;
};

template <class T>
struct Arguments {
    View<T> parts[PARTS], vectors, mail;
    T *tau;
    int *expired;
    Plan plan;
};

template <class T>
struct Shared {
    T *outgoing, *incoming, *dots, *tops; // the last has the first columns of V^H
    T *parts, *vectors;
    Real<T> *squares;
    uint32_t *exponents;

    ANYWHERE Shared(Layout &layout, Plan plan, int order)
        : outgoing(layout.take<T>(THREADS)), incoming(layout.take<T>(THREADS)),
          dots(layout.take<T>(WARPS * ROUND)), tops(layout.take<T>((WARP + 1) * WARP)),
          parts(layout.take<T>(plan.rows * PARTS * WARP)), vectors(layout.take<T>(plan.vectors * order)),
          squares(layout.take<Real<T>>(WARPS)), exponents(layout.take<uint32_t>(WARPS))
    {
    }
};

template <class T>
class Panel
{
public:
    DEVICE explicit Panel(const Arguments<T> &arguments)
        : p(arguments), m(int(p.vectors.rows)), width(int(p.mail.cols)),
          count((m - block_index() + block_count() - 1) / block_count()),
          shared(carve_shared<Shared<T>>(p.plan, m)),
          v(p.plan.vectors > 0 ? shared.vectors : &p.vectors(0, block_index())), waiter(p.expired)
    {
#pragma unroll
        for (int k = 0; k < PARTS; k++) {
            firsts[k] = p.plan.rows ? shared.parts + k * WARP + lane : in_memory(Part(k), 0);
            steps[k] = p.plan.rows ? PARTS * WARP : p.parts[k].ld * block_count();
        }
    }

    DEVICE void reduce()
    {
        load();
        for (int j = 0; j < width; j++) {
            T *const sums = &p.mail(m, j);

            send_sums(subtract_y(j), sums);
            publish_column(j, receive_sums(sums));
            const Reflector<T> h = make_v(j);
            send_sums(keep_v(j, h), sums + WARP * block_count());
            make_w_and_y(j, h.tau, sums + WARP * block_count());
            if (block_index() == 0 && thread_index() == 0)
                p.tau[j] = h.tau;
        }
        store();
    }

private:
    const Arguments<T> &p;
    const int m, width, count, lane = lane_index(); // count is of the block's rows
    const Shared<T> shared;
    T *const v; // a thread writes and multiplies the same elements of it, and of the whole rows
    T *firsts[PARTS];
    int64_t steps[PARTS];
    Waiter waiter;

    DEVICE static int row_of(int slot)
    {
        return block_index() + slot * block_count();
    }

    DEVICE T *in_memory(Part part, int slot) const
    {
        return p.parts[part].data + lane + row_of(slot) * p.parts[part].ld;
    }

    // The lane's element of a row, conjugated.
    DEVICE T &own(Part part, int slot) const
    {
        return firsts[part][slot * steps[part]];
    }

    DEVICE const T *whole_row(int slot) const
    {
        return slot + 1 < p.plan.vectors ? shared.vectors + (slot + 1) * m : &p.parts[OF_A](0, row_of(slot));
    }

    DEVICE void load() const
    {
        for (int slot = 0; slot < smaller(count, p.plan.vectors - 1); slot++)
            for (int c = thread_index(); c < m; c += THREADS)
                copy_later(shared.vectors + (slot + 1) * m + c, &p.parts[OF_A](c, row_of(slot)));
        end_copy_group();
        for (int slot = warp_index(); slot < count && p.plan.rows && lane < width; slot += WARPS)
            own(OF_A, slot) = *in_memory(OF_A, slot);
        await_copy_groups<0>();
        sync_block();
    }

    DEVICE void store() const
    {
        for (int slot = warp_index(); slot < count && p.plan.rows && lane < width; slot += WARPS)
#pragma unroll
            for (int k = 0; k < PARTS; k++)
                *in_memory(Part(k), slot) = own(Part(k), slot);
    }

    // Each lane's value is summed over all warps of all blocks. The barriers publish the warps' values.

    DEVICE void send_sums(T value, T *sums) const
    {
        shared.outgoing[thread_index()] = value;
        sync_block();
        if (warp_index() == 0)
            publish(sums + block_index() * WARP + lane, fold<WARPS>(shared.outgoing + lane, WARP));
    }

    DEVICE T receive_sums(const T *sums)
    {
        T total = 0;

        each_arrival(sums, 0, WARP * block_count(), [&](int, T value) { total += value; });
        shared.incoming[thread_index()] = total;
        sync_block();
        return fold<WARPS>(shared.incoming + lane, WARP);
    }

    // The thread's elements, with zeros before the first. Most are there at the first look.
    template <class Visit>
    DEVICE void each_arrival(const T *places, int first, int end, Visit visit)
    {
        constexpr int AT_ONCE = 9; // enough for the sums of 144 blocks

        for (int start = thread_index(); start < end; start += AT_ONCE * THREADS) {
            T values[AT_ONCE];

            waiter.until([&] {
                bool have_arrived = true;
#pragma unroll
                for (int k = 0, i = start; k < AT_ONCE; k++, i += THREADS) {
                    values[k] = i >= first && i < end ? peek(places + i) : T(0);
                    have_arrived &= is_written(values[k]);
                }
                return have_arrived;
            });
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++)
                if (start + k * THREADS < end)
                    visit(start + k * THREADS, values[k]);
        }
        rejoin_lanes();
    }

    // A row of a part, in its first j columns, times the lanes' factors.
    DEVICE T row_times(Part part, int slot, int j, T factor) const
    {
        return lanes_sum<WARP>(lane < j ? conjugate(own(part, slot)) * factor : T(0));
    }

    // x := x - Y V^H e_j. Returns the warp's share of W^H x.
    DEVICE T subtract_y(int j) const
    {
        const T factor = lane < j ? shared.tops[lane + j * WARP] : T(0);
        T share = 0;

        for (int slot = warp_index(); slot < count; slot += WARPS) {
            const T before = shuffle(lane == j ? conjugate(own(OF_A, slot)) : T(0), j);
            const T x = before - row_times(OF_Y, slot, j, factor);

            if (lane == j)
                own(OF_A, slot) = conjugate(x);
            add_product(share, lane < j ? own(OF_W, slot) : T(0), x);
        }
        return share;
    }

    // x := x - V (W^H x)
    DEVICE void publish_column(int j, T weight) const
    {
        for (int slot = warp_index(); slot < count; slot += WARPS) {
            const T due = row_times(OF_V, slot, j, weight);

            if (lane == j) {
                const T x = conjugate(own(OF_A, slot)) - due;

                publish(&p.mail(row_of(slot), j), x);
                own(OF_A, slot) = conjugate(x);
            }
        }
    }

    // Each block makes the whole of it. The barriers publish x and its exponents, its squares, and v.
    DEVICE Reflector<T> make_v(int j)
    {
        const int head = j + 1;
        uint32_t largest = 0;
        Real<T> squares = 0;

        each_arrival(&p.mail(0, j), head, m, [&](int i, T x) {
            v[i] = x;
            largest = larger(largest, i > head ? biased_exponent(x) : 0);
        });
        largest = warp_max(largest);
        if (lane == 0)
            shared.exponents[warp_index()] = largest;
        sync_block();

        const int exponent = exponent_above<T>(warp_max(shared.exponents[lane % WARPS]), 0);
        const Real<T> factor = power_of_two<T>(-exponent);
        const T alpha = v[head];
#pragma unroll 4
        for (int i = thread_index(); i < m; i += THREADS)
            squares += i > head ? real_dot(v[i] * factor, v[i] * factor) : 0;
        const Reflector<T> h = make_reflector(alpha, block_sum<WARPS>(squares, shared.squares), exponent);
#pragma unroll 4
        for (int i = thread_index(); i < m; i += THREADS)
            v[i] = i == head ? T(1) : v[i] * factor * h.scale;
        sync_block();
        return h;
    }

    // In V and in A. Returns the warp's share of V^H v.
    DEVICE T keep_v(int j, Reflector<T> h) const
    {
        T share = 0;

        if (const int i = thread_index(); i <= width)
            shared.tops[j + i * WARP] = conjugate(v[i]);
        for (int slot = warp_index(); slot < count; slot += WARPS) {
            const int i = row_of(slot);

            add_product(share, lane < j ? own(OF_V, slot) : T(0), v[i]);
            if (lane == j)
                own(OF_V, slot) = conjugate(v[i]);
            if (lane == j && i > j)
                own(OF_A, slot) = i == j + 1 ? T(h.beta) : conjugate(v[i]);
        }
        return share;
    }

    // The warp's shares of A v, for a group of the block's rows.
    DEVICE void multiply_group(int head, int first, T *shares) const
    {
        const T *rows[GROUP];
        T dots[GROUP] = {};

#pragma unroll
        for (int q = 0; q < GROUP; q++)
            rows[q] = whole_row(smaller(first + q, count - 1));
        for (int start = thread_index(); start < m; start += ELEMENTS<T> * THREADS) {
            T loaded[ELEMENTS<T>][GROUP];

#pragma unroll
            for (int k = 0; k < ELEMENTS<T> * GROUP; k++) {
                const int c = start + k / GROUP * THREADS;
                loaded[k / GROUP][k % GROUP] = c >= head && c < m ? rows[k % GROUP][c] : T(0);
            }
#pragma unroll
            for (int k = 0; k < ELEMENTS<T>; k++) {
                const int c = start + k * THREADS;
                const T element = c < m ? v[c] : T(0);
#pragma unroll
                for (int q = 0; q < GROUP; q++)
                    add_product(dots[q], conjugate(loaded[k][q]), element);
            }
        }
        const T dot = transposed_sum<WARP>(dots);
        if (lane < GROUP)
            shares[lane] = dot;
    }

    // Successive columns go through the rows in opposite directions, so each finds the other's last rows in
    // L2. The barriers hand a round's shares to the rows' owners, and back.
    DEVICE void make_w_and_y(int j, T tau, const T *sums)
    {
        const auto in_turn = [&](int t, int all) { return j % 2 ? all - 1 - t : t; };
        T projection = 0;

        for (int round = 0, rounds = (count + ROUND - 1) / ROUND; round < rounds; round++) {
            const int start = in_turn(round, rounds) * ROUND, size = smaller(ROUND, count - start);

            if (round > 0)
                sync_block();
            for (int group = 0, groups = (size + GROUP - 1) / GROUP; group < groups; group++) {
                const int k = in_turn(group, groups) * GROUP;
                multiply_group(j + 1, start + k, shared.dots + warp_index() * ROUND + k);
            }
            if (round == 0)
                projection = receive_sums(sums);
            else
                sync_block();
            for (int k = warp_index(), slot = start + k; k < size; k += WARPS, slot += WARPS) {
                const T w = v[row_of(slot)] - row_times(OF_W, slot, j, projection);
                const T y = lanes_sum<WARP>(lane < WARPS ? shared.dots[lane * ROUND + k] : T(0)) -
                            row_times(OF_Y, slot, j, projection);

                if (lane == j)
                    own(OF_W, slot) = conjugate(tau * w), own(OF_Y, slot) = conjugate(tau * y);
            }
        }
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) gehrd_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    Panel<T>(p).reduce();
}

template <class T>
Plan plan_for(const Call *call, int order, int blocks)
{
    const int rows = int(divide_up(order, blocks));
    const int most_vectors = int(smaller<int64_t>(1 + rows, TUNED(panel_shared_elements) / order));
    const auto fits = [&](Plan plan) {
        return plan.vectors <= most_vectors && plan.rows <= TUNED(gehrd_shared_rows) &&
               bytes_for<Shared<T>>(plan, order) <= size_t(card(call)->shared_bytes);
    };
    Plan plan = {0, fits({0, 1})};

    plan.rows = fits({rows, plan.vectors}) ? rows : 0;
    while (fits({plan.rows, plan.vectors + 1}))
        plan.vectors++;
    return plan;
}

} // namespace

void gehrd_panel(Call *call, const GehrdPanel *panel)
{
    const int order = int(panel->vectors.rows), blocks = int(panel->vectors.cols);

    with_scalar(panel->a.type, [&]<class T>(T) {
        const Plan plan = plan_for<T>(call, order, blocks);

        launch(call, gehrd_panel_kernel<T>,
               cooperating_blocks(blocks, THREADS, bytes_for<Shared<T>>(plan, order)),
               {{view<T>(panel->a), view<T>(panel->v), view<T>(panel->w), view<T>(panel->y)},
                view<T>(panel->vectors),
                view<T>(panel->mail),
                elements<T>(panel->tau),
                expiry_flag(call),
                plan});
    });
}
