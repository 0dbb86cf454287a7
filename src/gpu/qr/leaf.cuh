// What the two QR leaves share: the step from a column's sums to its reflector, and the triangular factor.
//
// The blocks divide the rows below the leaf's top square, and each keeps its own copy of that square. For
// column j with tail x, one exchange gives every block x^H a_c for all columns c: the squared norm at c = j,
// the update to the right of it and T's products to the left. Lane c holds the values of column c. Every
// block adds the others' terms in the same order, so all take the same decisions.
#pragma once

#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

template <class T>
struct LeafArguments {
    View<T> a, saved, t;
    T *tau;
    int above, headroom;
    Message<T> *messages;
    uint64_t first_tag;
    int *expired;
};

template <class T>
LeafArguments<T> leaf_arguments(const Call *call, const QrLeaf *leaf)
{
    constexpr uint64_t MOST_EXCHANGES_PER_COLUMN = 3;
    return {view<T>(leaf->a),
            view<T>(leaf->saved),
            view<T>(leaf->t),
            elements<T>(leaf->tau),
            int(leaf->above),
            headroom_for(leaf->a.rows),
            elements<Message<T>>(leaf->messages),
            uint64_t(leaf->column) * MOST_EXCHANGES_PER_COLUMN + 1,
            expiry_flag(call)};
}

template <class T>
DEVICE void save_rows_above(const LeafArguments<T> &p)
{
    const int count = p.above * int(p.a.cols);

    for (int k = block_index() * thread_count() + thread_index(); k < count;
         k += block_count() * thread_count()) {
        const int i = k % p.above - p.above, j = k / p.above;
        p.saved(i, j) = p.a(i, j);
        p.a(i, j) = 0;
    }
}

// In a step of the factorization, a_c := a_c - v weight_c.
template <class T>
struct Step {
    Reflector<T> h;
    T weight; // of this lane's column
};

template <class T, int WIDTH, int WARPS>
class Leaf
{
public:
    struct Shared {
        T own[WARPS][WARP], others[WARPS][WARP]; // each is written before one barrier and read after it
        T pivot_row[2][WARP];                    // by the parity of the column
        T products[WIDTH][WARP];                 // v_j^H v_c at [j][c]
        T tau[WIDTH];
    };

    DEVICE explicit Leaf(const LeafArguments<T> &arguments)
        : p(arguments), shared(*reinterpret_cast<Shared *>(shared_memory())), waiter(p.expired),
          tag(p.first_tag)
    {
    }

    // Where the owners of row j put it before step j.
    DEVICE T *pivot_row(int j) const
    {
        return shared.pivot_row[j % 2];
    }

    // Column is this warp's share of the tail of column j. It has products(), each lane's x^H a_c; largest(),
    // this thread's greatest part of an x_i; and multiply(factor), which scales x.
    template <class Column>
    DEVICE Step<T> step(int j, Column &column)
    {
        const int lane = lane_index();
        int exponent = 0;
        T sum = exchange(column.products(), Add{});

        if (!is_trustworthy(j, sum)) {
            const T largest = exchange(warp_largest(column.largest()), Larger{});
            exponent = exponent_above<T>(biased_exponent(shuffle(largest, 0)), p.headroom);
            column.multiply(power_of_two<T>(-exponent));
            sum = exchange(column.products(), Add{});
        }

        const Reflector<T> h = make_reflector(pivot_row(j)[j], shuffle(real(sum), j), exponent);
        const T product = lane < p.a.cols ? pivot_row(j)[lane] + conjugate(h.scale) * sum : 0;
        if (warp_index() == 0)
            shared.products[j][lane] = product;
        if (thread_index() == 0)
            shared.tau[j] = h.tau;
        return {h, lane > j ? conjugate(h.tau) * product : 0};
    }

    // For an element of the top square, in block 0.
    DEVICE void store_top(int i, int j, T value) const
    {
        if (i <= j)
            p.saved(i, j) = value;
        p.a(i, j) = i > j ? value : Real<T>(i == j);
    }

    DEVICE void finish() const
    {
        sync_block();
        if (warp_index() == 0 && block_index() == 0)
            store_triangular_factor();
    }

private:
    static constexpr int POLLED_AT_ONCE = 4;
    // A product with a shorter x may underflow where the product with v would not.
    static constexpr Real<T> LEAST_SQUARES = 0x1p-16;

    const LeafArguments<T> &p;
    Shared &shared;
    Waiter waiter;
    uint64_t tag;

    DEVICE bool is_trustworthy(int j, T sum) const
    {
        using F = Format<Real<T>>;
        const bool used = lane_index() >= j && lane_index() < p.a.cols;
        const bool kept_digits = shuffle(real(sum), j) >= LEAST_SQUARES || size_of(sum) >= F::SAFE_LEAST;
        return warp_vote(used && !(kept_digits && size_of(sum) <= F::SAFE_MOST)) == 0;
    }

    // Combines each lane's value over all warps of all blocks. Two sets of messages take turns: a block can
    // only start the exchange after next when all have finished this one.
    template <class Combine>
    DEVICE T exchange(T value, Combine combine)
    {
        const int lane = lane_index(), warp = warp_index();
        const bool used = lane < WIDTH;
        Message<T> *messages = p.messages + int(tag % 2) * block_count() * WIDTH + lane;

        shared.own[warp][lane] = value;
        sync_block();
        if (warp == WARPS - 1 && used)
            Message<T>(fold<WARPS>(&shared.own[0][lane], WARP, combine), tag)
                .send(messages + block_index() * WIDTH);
        T total = 0;
        for (int first = warp; first < block_count() && used; first += POLLED_AT_ONCE * WARPS)
            total = combine(total, receive(messages, first, combine));
        shared.others[warp][lane] = total;
        sync_block();
        tag++;
        return fold<WARPS>(&shared.others[0][lane], WARP, combine);
    }

    template <class Combine>
    DEVICE T receive(const Message<T> *messages, int first, Combine combine)
    {
        T values[POLLED_AT_ONCE];
        waiter.until([&] {
            Message<T> received[POLLED_AT_ONCE];
            bool all = true;
#pragma unroll
            for (int i = 0; i < POLLED_AT_ONCE; i++) {
                const int from = first + i * WARPS;
                received[i] =
                    from < block_count() ? Message<T>::peek(messages + from * WIDTH) : Message<T>(0, tag);
            }
#pragma unroll
            for (int i = 0; i < POLLED_AT_ONCE; i++) {
                values[i] = received[i].value();
                all &= received[i].tag() == tag;
            }
            return all;
        });
        return fold<POLLED_AT_ONCE>(values, 1, combine);
    }

    // T(:, j) = tau_j (e_j - T V^H v_j). A lane computes a row.
    DEVICE void store_triangular_factor() const
    {
        const int i = lane_index(), width = int(p.a.cols);
        T sums[WIDTH] = {};
#pragma unroll
        for (int j = 0; j < WIDTH; j++) {
            if (j >= width)
                break;
            const T entry = i > j ? 0 : shared.tau[j] * (i == j ? T(1) : -sums[j]);
            if (i < width)
                p.t(i, j) = entry;
#pragma unroll
            for (int k = j + 1; k < WIDTH; k++)
                add_product(sums[k], entry, conjugate(shared.products[k][j]));
        }
        if (i < width)
            p.tau[i] = shared.tau[i];
    }
};
