// Householder QR of a leaf whose columns are far from dependent, with one exchange for all of them.
//
// Reflectors keep the Gram matrix G = A^H A, so its Cholesky factor is R but for the signs. And with Q = I -
// V T V^H, A - [R; 0] = V U for the triangle U = -T V1^H R, where V1 is the top square of V. So a step of
// Cholesky on G, and one of LU on the top square of A - R, do what a reflector does, and never see the other
// rows. Then V = A U^-1 below the diagonal, and T = -U R^-1 V1^-H.
//
// G's rounding errors grow with the squared norms of the columns of R^-1, in units of A's columns. If those
// are not small, nothing is written.
//
// The blocks divide the rows, keep theirs in shared memory, and each eliminate for themselves. There a lane
// has a column, the warps take the rows in turn, and the inverses grow where the elements have gone:
//
//     x    U^-1  U^-1  U^-1  U^-1        y      .     .     .     .
//         -V1^-1 U^-1  U^-1  U^-1               .     .     .     .        with G = L D L^H,
//         -V1^-1 -V1^-1  A     A              -L^-1 -L^-1   G     G        after two steps
//         -V1^-1 -V1^-1  A     A              -L^-1 -L^-1   .     G
//
// A step's barrier publishes its row of both. All is computed in double precision.
#pragma once

#include "gpu/kernels/wide.cuh"
#include "leaf.cuh"

template <class T, int THREADS>
class GramLeaf
{
    using W = Wide<T>;
    static constexpr int WIDTH = QR_LEAF_COLUMNS, WARPS = THREADS / WARP, OWN = WIDTH / WARPS;
    static constexpr int TILE = 8, BAND = 2 * TILE, TILES = WIDTH / TILE;
    static constexpr int TRIANGLE = WIDTH * (WIDTH + 1) / 2;
    static_assert(WIDTH == WARP);

public:
    using Square = W[WIDTH][WIDTH + 2];

    struct Shared {
        struct Fixed {
            Square x, y; // each row as its step found it. x begins as the top square.
            Square u_inverse;
            double beta[WIDTH], inverse_beta[WIDTH];
            uint32_t doubts[WARPS];
        } *fixed;
        int ld; // that spreads a tile over the banks
        T *rows;
        W *received;

        ANYWHERE Shared(Layout &layout, int height, int blocks)
            : fixed(layout.take<Fixed>(1)), ld(height + 4), rows(layout.take<T>(WIDTH * ld)),
              received(layout.take<W>(TRIANGLE + blocks))
        {
        }
    };

    ANYWHERE static int height_for(int64_t m, int blocks)
    {
        return (int(m) + blocks * BAND - 1) / (blocks * BAND) * BAND;
    }

    // G's triangle, and each block's part of it.
    static int64_t messages_for(int64_t blocks)
    {
        return TRIANGLE + blocks * (TRIANGLE + blocks);
    }

    // The rows are then on their way.
    DEVICE GramLeaf(const LeafArguments<T> &arguments, Message<W> *mailboxes)
        : p(arguments), messages(mailboxes), height(height_for(p.a.rows, block_count())),
          shared(carve_shared<Shared>(height, block_count())), fixed(*shared.fixed), waiter(p.expired)
    {
        for (int j = warp_index(); j < WIDTH; j += WARPS)
            for (int i = lane_index(); i < height; i += WARP) {
                if (top + i < p.a.rows && j < width)
                    copy_later(&element(i, j), &p.a(top + i, j));
                else
                    element(i, j) = 0;
            }
        end_copy_group();
#pragma unroll
        for (int k = 0; k < OWN; k++)
            if (const int i = lane_index(), j = warp_index() + k * WARPS; larger(i, j) < width)
                fixed.x[i][j] = converted<W>(p.a(i, j));
    }

    // All blocks return the same.
    DEVICE bool factor()
    {
        await_copy_groups<0>();
        sync_block();
        send_products();
        add_up_products();
        receive(messages, TRIANGLE);
        if (!eliminate() || !is_accurate())
            return false;
        if (block_index() == block_count() - 1)
            store_triangular_factor();
        if (block_index() == 0)
            store_r();
        store_vectors();
        return true;
    }

private:
    // Sixteen rows, as add_tile_product has them.
    using Band = Pair<W>[TILES][2];

    // In single precision, G has digits to spare.
    static constexpr bool IS_SINGLE = sizeof(Real<T>) == 4;
    static constexpr double MOST_GROWTH = IS_SINGLE ? 0x1p16 : 4;
    // Of a column's squared norm. Within these, nothing underflows that matters.
    static constexpr double LEAST_SQUARES = IS_SINGLE ? 0x1p-160 : 0x1p-500, MOST_SQUARES = 1 / LEAST_SQUARES;
    // The part of that below the diagonal. Less might be none, and the reflector the identity.
    static constexpr double LEAST_TAIL = 0x1p-28;

    const LeafArguments<T> &p;
    Message<W> *const messages;
    const int height;
    const Shared shared;
    typename Shared::Fixed &fixed;
    Waiter waiter;
    const int top = block_index() * height, width = int(p.a.cols);
    const int share = (TRIANGLE + block_count() - 1) / block_count(); // of G, that a block adds up
    const int g = lane_index() / 4, q = lane_index() % 4;

    DEVICE T &element(int i, int j) const
    {
        return shared.rows[j * shared.ld + i];
    }

    DEVICE static int place_in_triangle(int i, int j)
    {
        return j * (j + 1) / 2 + i;
    }

    DEVICE double squared_norm(int j) const
    {
        return real(shared.received[place_in_triangle(j, j)]);
    }

    DEVICE Message<W> *mailbox(int block) const
    {
        return messages + TRIANGLE + block * block_count() * share;
    }

    DEVICE void send_product(int i, int j, W product) const
    {
        if (const int place = place_in_triangle(i, j); i <= j)
            Message<W>(product, p.first_tag)
                .send(mailbox(place / share) + block_index() * share + place % share);
    }

    // A warp takes a tile that reaches G's upper triangle.
    DEVICE void send_products() const
    {
        for (int tile = warp_index(); tile < TILES + TILES / 2; tile += WARPS) {
            const int i = tile / TILES * BAND + g, left = (tile < TILES ? tile : tile - TILES / 2) * TILE;
            Pair<W> sums[2][2] = {};

#pragma unroll 2
            for (int first = q; first < height; first += BAND)
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    const auto column = [&](int j, bool is_adjoint) {
                        const T *const from = &element(first + half * TILE, j);
                        return Pair<W>{mirrored(converted<W>(from[0]), is_adjoint),
                                       mirrored(converted<W>(from[TILE / 2]), is_adjoint)};
                    };
                    add_tile_product(sums[half], {column(i, true), column(i + TILE, true)},
                                     column(left + g, false));
                }
#pragma unroll
            for (int k = 0; k < 2; k++) {
                send_product(i + k * TILE, left + 2 * q, sums[0][k].first + sums[1][k].first);
                send_product(i + k * TILE, left + 2 * q + 1, sums[0][k].second + sums[1][k].second);
            }
        }
    }

    // Of each run of messages, only the first few are sent.
    DEVICE void receive(const Message<W> *from, int count, int run = 1, int sent = 1)
    {
        constexpr int AT_ONCE = 3;

        for (int first = thread_index(); first < count; first += AT_ONCE * THREADS) {
            bool is_due[AT_ONCE];
            Message<W> got[AT_ONCE];
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++)
                is_due[k] = first + k * THREADS < count && (first + k * THREADS) % run < sent;
            waiter.until([&] {
                bool all = true;
#pragma unroll
                for (int k = 0; k < AT_ONCE; k++)
                    got[k] =
                        is_due[k] ? Message<W>::peek(from + first + k * THREADS) : Message<W>(0, p.first_tag);
#pragma unroll
                for (const Message<W> &message : got)
                    all &= message.tag() == p.first_tag;
                return all;
            });
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++)
                if (is_due[k])
                    shared.received[first + k * THREADS] = got[k].value();
        }
        sync_block();
    }

    // Four lanes share a sum. The barrier frees what was received.
    DEVICE void add_up_products()
    {
        const int first = block_index() * share, count = smaller(share, TRIANGLE - first);

        receive(mailbox(block_index()), block_count() * share, share, count);
        for (int done = warp_index() * TILE; done < count; done += WARPS * TILE) {
            W sum = 0;
#pragma unroll 4
            for (int block = q; block < block_count() && done + g < count; block += 4)
                sum += shared.received[block * share + done + g];
            rejoin_lanes();
            sum = lanes_sum<4>(sum);
            if (q == 0 && done + g < count)
                Message<W>(sum, p.first_tag).send(messages + first + done + g);
        }
        sync_block();
    }

    // Only a step's own warp knows its row.
    DEVICE bool eliminate() const
    {
        const int c = lane_index();
        W x[OWN], y[OWN];

        if (warp_vote(c < width && !(squared_norm(c) >= LEAST_SQUARES && squared_norm(c) <= MOST_SQUARES)))
            return false;
#pragma unroll
        for (int k = 0; k < OWN; k++) {
            const int i = warp_index() + k * WARPS;
            x[k] = larger(i, c) < width ? fixed.x[i][c] : 0;
            y[k] = i <= c ? shared.received[place_in_triangle(i, c)] : 0;
        }
#pragma unroll
        for (int k = 0; k < OWN; k++)
#pragma unroll 1
            for (int j = k * WARPS; j < smaller((k + 1) * WARPS, width); j++)
                if (!step(j, k, x, y))
                    return false;
#pragma unroll
        for (int k = 0; k < OWN; k++)
            if (const int i = warp_index() + k * WARPS; i <= c)
                fixed.u_inverse[i][c] = x[k];
        return true;
    }

    // Row j is number turn of its warp's. G's column is taken from its row: if the two triangles could drift
    // apart, each pivot would drop an imaginary part that the later ones magnify.
    DEVICE bool step(int j, int turn, W (&x)[OWN], W (&y)[OWN]) const
    {
        const int c = lane_index(), below = warp_index() + turn * WARPS - j;
        W in_x[OWN];

        if (below == 0) {
            fixed.x[j][c] = x[turn];
            fixed.y[j][c] = y[turn];
            x[turn] = double(c == j);
        }
#pragma unroll
        for (int k = 0; k < OWN; k++)
            in_x[k] = shuffle(x[k], j);
        sync_block();

        const W alpha = fixed.x[j][j];
        const double squares = real(fixed.y[j][j]);
        const double inverse = -std::copysign(inverse_root(squares), real(alpha));
        const Reflector<W> h = quick_reflector(alpha, squares);
        const W u = c == j ? -1 : c < j ? fixed.x[j][c] : fixed.x[j][c] - fixed.y[j][c] * inverse;
        const W for_x = -u * h.scale, for_y = (c == j ? 1 : -fixed.y[j][c]) * (inverse * inverse);

#pragma unroll
        for (int k = 0; k < OWN; k++) {
            const bool is_below = k > turn || (k == turn && below > 0);

            x[k] = c == j ? 0 : x[k];
            y[k] = c == j ? 0 : y[k];
            add_product(x[k], in_x[k], is_below || c >= j ? for_x : 0);
            if (k >= turn)
                add_product(y[k], conjugate(fixed.y[j][warp_index() + k * WARPS]), for_y);
        }
        if (thread_index() == 0) {
            fixed.beta[j] = h.beta;
            fixed.inverse_beta[j] = inverse;
        }
        return squares * MOST_GROWTH >= squared_norm(j) &&
               real_dot(alpha, alpha) <= squares * (1 - LEAST_TAIL);
    }

    // The barrier also publishes U^-1.
    DEVICE bool is_accurate() const
    {
        const int c = lane_index();
        uint32_t doubt = 0;

#pragma unroll
        for (int k = 0; k < OWN; k++) {
            const int j = smaller(warp_index() + k * WARPS, width - 1);
            const W l = c < j ? fixed.y[j][c] : double(c == j);
            doubt |=
                !(lanes_sum<WARP>(real_dot(l, l) * squared_norm(c)) <= MOST_GROWTH * real(fixed.y[j][j]));
        }
        if (c == 0)
            fixed.doubts[warp_index()] = doubt;
        sync_block();
        return fold<WARPS>(fixed.doubts) == 0;
    }

    // Of the rows from first on, with Element(i, j).
    template <class Element>
    DEVICE void load(Band &band, int first, Element element_at) const
    {
#pragma unroll
        for (int k = 0; k < 2 * TILES; k++) {
            const int i = first + g + k % 2 * TILE, j = k / 2 * TILE + 2 * q;
            band[k / 2][k % 2] = {element_at(i, j), element_at(i, j + 1)};
        }
    }

    template <class Store>
    DEVICE void store(const Band &band, int first, Store store_at) const
    {
#pragma unroll
        for (int k = 0; k < 2 * TILES; k++) {
            const int i = first + g + k % 2 * TILE, j = k / 2 * TILE + 2 * q;
            if (j < width)
                store_at(i, j, band[k / 2][k % 2].first);
            if (j + 1 < width)
                store_at(i, j + 1, band[k / 2][k % 2].second);
        }
    }

    // By an upper triangle, from the right.
    template <class Element>
    DEVICE void multiply(Band &band, Element element_at) const
    {
        const auto upper = [&](int i, int j) { return i <= j && j < width ? element_at(i, j) : W(0); };

#pragma unroll
        for (int to = TILES - 1; to >= 0; to--) {
            Pair<W> sum[2] = {};
#pragma unroll
            for (int from = 0; from <= to; from++) {
                const int i = from * TILE + 2 * q, j = to * TILE + g;
                add_tile_product(sum, band[from], {upper(i, j), upper(i + 1, j)});
            }
            band[to][0] = sum[0];
            band[to][1] = sum[1];
        }
    }

    DEVICE W r_element(int i, int j) const
    {
        return i == j ? fixed.beta[i] : fixed.y[i][j] * fixed.inverse_beta[i];
    }

    // By the last warps, which have the fewest rows.
    DEVICE void store_triangular_factor() const
    {
        const int first = (WARPS - 1 - warp_index()) * BAND;
        const auto adjoint_of = [](const Square &rows, int i, int j) {
            return i == j ? 1 : -conjugate(rows[j][i]);
        };
        Band t;

        if (first >= width)
            return;
        load(t, first,
             [&](int i, int j) { return i <= j && j < width ? r_element(i, j) - fixed.x[i][j] : 0; });
        multiply(t, [&](int i, int j) { return adjoint_of(fixed.y, i, j) * fixed.inverse_beta[j]; });
        multiply(t, [&](int i, int j) { return adjoint_of(fixed.x, i, j); });
        store(t, first, [&](int i, int j, W value) {
            if (i < width)
                p.t(i, j) = converted<T>(value);
            if (i == j)
                p.tau[i] = converted<T>(value);
        });
    }

    DEVICE void store_r() const
    {
        for (int i = lane_index(), j = warp_index(); j < width; j += WARPS)
            if (i <= j)
                p.saved(i, j) = converted<T>(r_element(i, j));
    }

    DEVICE void store_vectors() const
    {
        for (int first = warp_index() * BAND; first < height; first += WARPS * BAND) {
            Band v;

            load(v, first, [&](int i, int j) { return converted<W>(element(i, j)); });
            multiply(v, [&](int i, int j) { return fixed.u_inverse[i][j]; });
            store(v, top + first, [&](int i, int j, W value) {
                if (i < p.a.rows)
                    p.a(i, j) = i > j ? converted<T>(value) : Real<T>(i == j);
            });
        }
    }
};
