// The product of the strict lower triangle of a Hermitian matrix, and of its mirror image, with a vector.
// Each element is read once and used for both.
//
// The triangle is cut into strips of rows, and each strip into tiles that reach to the end of its diagonal
// square. A block takes a run of tiles, and each of its warps four columns of a tile. A lane sums along its
// rows in registers until the strip ends; a warp sums each column of a tile at once. These partial sums go to
// a workspace, where the owner of a row adds them up after a grid barrier.
//
// Two tiles at a time are in registers. Successive products travel in opposite directions, so each starts
// with the tiles that are still there, and goes on with those that are still in L2.
//
// A device may have only some of the columns, side by side. With d devices, its first q squares of columns
// then reach the diagonal in strip q d, so each strip is about 1 / d as long. Its result is a part of the
// sum.
#pragma once

#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

// A Share says which columns and which blocks of the grid a device has. This one has them all.
struct Undivided {
    static constexpr int devices = 1;

    DEVICE static int block()
    {
        return block_index();
    }

    DEVICE static int blocks()
    {
        return block_count();
    }

    DEVICE static bool owns(int)
    {
        return true;
    }

    DEVICE static int local(int column)
    {
        return column;
    }

    DEVICE static int global(int column)
    {
        return column;
    }
};

namespace symv
{

// A thread holds 256 bytes of the matrix, or 512 if it has twice the registers.
template <class T>
constexpr int THREADS = block_size(sizeof(T) > 8 ? 256 : 512);
template <class T>
constexpr int WARPS = THREADS<T> / WARP;

// Neighbouring rows, moved by one instruction.
template <class T>
struct alignas(16) Run {
    static constexpr int LENGTH = 16 / sizeof(T);
    T at[LENGTH];
};

template <class T>
constexpr int STRIP = (sizeof(T) == 4 ? 256 : 128) / (MINIATURE ? 2 : 1);
constexpr int COLUMNS = 4; // of a warp

template <class T, class Share>
struct Tiling {
    static constexpr int TILE = COLUMNS * WARPS<T>, TILES_PER_SQUARE = STRIP<T> / TILE;
    static_assert(STRIP<T> <= SYTRD_PADDING && TILES_PER_SQUARE % 2 == 0);

    Share share;
    int strips, squares, tiles, blocks; // the last strip has that many squares

    Tiling() = default;

    Tiling(Share own, int64_t order, int64_t most_blocks)
        : share(own), strips(int(divide_up(order, STRIP<T>))), squares(int(divide_up(strips, share.devices))),
          tiles(first_in_strip(strips)), blocks(int(smaller<int64_t>(most_blocks, tiles)))
    {
    }

    // In elements.
    int64_t workspace() const
    {
        return int64_t(blocks + strips + strips * squares) * STRIP<T>;
    }

    // Strip s has s / devices + 1 squares.
    ANYWHERE int first_in_strip(int strip) const
    {
        const int rounds = strip / share.devices;
        return (2 * strip - rounds * share.devices) * (rounds + 1) * (TILES_PER_SQUARE / 2);
    }

    DEVICE int first_of_block(int block) const
    {
        return smaller(block, blocks) * tiles / blocks;
    }

    DEVICE int block_of(int tile) const
    {
        return ((tile + 1) * blocks - 1) / tiles;
    }
};

template <class T, class Share>
struct Workspace {
    T *row_sums;    // STRIP for each strip of each block, at number block + strip, which no other pair has
    T *column_sums; // a vector for each strip
    Tiling<T, Share> tiling;

    Workspace() = default;

    Workspace(T *memory, const Tiling<T, Share> &cut)
        : row_sums(memory), column_sums(memory + int64_t(cut.blocks + cut.strips) * STRIP<T>), tiling(cut)
    {
    }

    DEVICE T *columns_of(int strip) const
    {
        return column_sums + int64_t(strip) * tiling.squares * STRIP<T>;
    }

    // Of the terms of element i of the product, the sum of those numbered first, first + step and so on.
    DEVICE T gather(int i, int first, int step) const
    {
        constexpr int AT_ONCE = 8;
        const int strip = i / STRIP<T>, first_block = tiling.block_of(tiling.first_in_strip(strip));
        const int blocks = tiling.block_of(tiling.first_in_strip(strip + 1) - 1) - first_block + 1;
        const int terms = blocks + (tiling.share.owns(i) ? tiling.strips - strip : 0),
                  column = tiling.share.local(i);
        T sum = 0;

        for (; first < terms; first += AT_ONCE * step) {
            T values[AT_ONCE];
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
                const int term = first + k * step;
                const T *place = term < blocks ? row_sums + (first_block + term) * STRIP<T> + i
                                               : columns_of(strip + term - blocks) + column;
                values[k] = term < terms ? *place : 0;
            }
            sum += fold<AT_ONCE>(values);
        }
        return sum;
    }
};

// One thread's part in the products. The matrix and x are padded with zeros to whole strips.
template <class T, class Share>
class Sweep
{
public:
    DEVICE Sweep(const View<T> &matrix, const Workspace<T, Share> &workspace, int tiles_to_cache)
        : a(matrix), work(workspace), cached(tiles_to_cache),
          begin(work.tiling.first_of_block(share().block())),
          end(work.tiling.first_of_block(share().block() + 1)), at{0, begin - begin % 2}
    {
        while (work.tiling.first_in_strip(at.strip + 1) <= at.tile)
            at.strip++;
        load(held[0], at, 0);
        load(held[1], at, 1);
    }

    // Multiplies by factor x. Returns this thread's share of the vector's product with the result. shared has
    // WARPS * STRIP elements; its barriers separate the warps' row sums from their total.
    DEVICE Real<T> multiply(const T *x, Real<T> factor, T *shared)
    {
        Real<T> form = 0;
        if (begin == end)
            return form;

        T x_columns = load_columns(x, at);
        for (bool more = true; more;) {
            const int strip = at.strip;
            Rows x_rows, sums = {};
#pragma unroll
            for (int k = 0; k < RUNS; k++)
                x_rows[k] = *reinterpret_cast<const Run<T> *>(x + strip * STRIP<T> + row(k));
            each_row([&](int k, int e) { x_rows[k].at[e] = x_rows[k].at[e] * factor; });
            do {
                const Position next = after(at);
                const T x_now = x_columns * factor;
                more = is_mine(next.tile) || is_mine(next.tile + 1);
                if (more)
                    x_columns = load_columns(x, next);
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    if (is_mine(at.tile + half))
                        use(held[half], half, x_now, x_rows, sums);
                    load(held[half], next, half);
                }
                if (more)
                    at = next;
            } while (more && at.strip == strip);
            each_row([&](int k, int e) { form += real_dot(x_rows[k].at[e], sums[k].at[e]); });
            store_rows(strip, sums, shared);
        }
        direction = -direction;
        return 2 * form;
    }

private:
    // Two neighbouring tiles, of which the first has an even number. They are always in one strip.
    struct Position {
        int strip, tile;
    };
    static constexpr int RUNS = STRIP<T> / WARP / Run<T>::LENGTH;
    using Rows = Run<T>[RUNS];
    using Tile = Rows[COLUMNS];

    const View<T> &a;
    const Workspace<T, Share> &work;
    const int cached, begin, end;
    Position at;
    int direction = 1;
    Tile held[2] = {};

    DEVICE const Share &share() const
    {
        return work.tiling.share;
    }

    DEVICE bool is_mine(int tile) const
    {
        return tile >= begin && tile < end;
    }

    DEVICE Position after(Position from) const
    {
        const int tile = from.tile + 2 * direction;
        const bool leaves = tile < work.tiling.first_in_strip(from.strip) ||
                            tile >= work.tiling.first_in_strip(from.strip + 1);
        return {leaves ? from.strip + direction : from.strip, tile};
    }

    DEVICE static int row(int run)
    {
        return Run<T>::LENGTH * (run * WARP + lane_index());
    }

    template <class Visit>
    DEVICE static void each_row(Visit visit)
    {
#pragma unroll
        for (int k = 0; k < RUNS; k++)
#pragma unroll
            for (int e = 0; e < Run<T>::LENGTH; e++)
                visit(k, e);
    }

    DEVICE int column(Position where, int half) const
    {
        return (where.tile + half - work.tiling.first_in_strip(where.strip)) * Tiling<T, Share>::TILE +
               warp_index() * COLUMNS;
    }

    // The first lanes get x at the warp's columns of both tiles.
    DEVICE T load_columns(const T *x, Position where) const
    {
        return x[share().global(column(where, lane_index() / COLUMNS % 2)) + lane_index() % COLUMNS];
    }

    DEVICE void load(Tile &tile, Position where, int half) const
    {
        const int number = where.tile + half, to_go = direction > 0 ? end - 1 - number : number - begin;
        if (!is_mine(number))
            return;
        const uint64_t policy = cache_policy(to_go >= 2 && to_go < 2 + cached);
        const T *corner = &a(where.strip * STRIP<T>, column(where, half));
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
#pragma unroll
            for (int k = 0; k < RUNS; k++)
                tile[c][k] =
                    load_streaming(reinterpret_cast<const Run<T> *>(corner + c * a.ld + row(k)), policy);
    }

    DEVICE static void drop_upper(Tile &tile, int first_column)
    {
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
            each_row([&](int k, int e) {
                tile[c][k].at[e] = row(k) + e > first_column + c ? tile[c][k].at[e] : 0;
            });
    }

    DEVICE void use(Tile &tile, int half, T x_columns, const Rows &x_rows, Rows &sums) const
    {
        const int first = column(at, half), in_square = share().global(first) - at.strip * STRIP<T>;
        T down[COLUMNS] = {};

        if (in_square >= 0)
            drop_upper(tile, in_square);
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            const T x = shuffle(x_columns, half * COLUMNS + c);
            each_row([&](int k, int e) {
                add_product(sums[k].at[e], tile[c][k].at[e], x);
                add_product(down[c], conjugate(tile[c][k].at[e]), x_rows[k].at[e]);
            });
        }
        const T total = transposed_sum<WARP>(down);
        if (lane_index() < COLUMNS)
            work.columns_of(at.strip)[first + lane_index()] = total;
    }

    DEVICE void store_rows(int strip, const Rows &sums, T *shared) const
    {
        sync_block();
#pragma unroll
        for (int k = 0; k < RUNS; k++)
            *reinterpret_cast<Run<T> *>(shared + warp_index() * STRIP<T> + row(k)) = sums[k];
        sync_block();
        for (int i = thread_index(); i < STRIP<T>; i += THREADS<T>)
            work.row_sums[(share().block() + strip) * STRIP<T> + i] = fold<WARPS<T>>(shared + i, STRIP<T>);
    }
};

} // namespace symv
