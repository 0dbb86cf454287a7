// C := C - X Y^T in the lower triangle, in double precision, where X and Y have few columns. gemm then waits
// for L2, because it reads both of them for each small tile of C.
//
// C is cut into strips of rows, and those into tiles of 16 columns, up to the end of their diagonal squares.
// A block takes a run of tiles, and keeps the strip's rows of X in shared memory, between two barriers. Each
// warp has a tile to itself, transposed in its registers, and its rows of Y pass through each thread's own
// shared memory. So the
// warps drift apart, and one computes while another waits for C.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;
constexpr int TILE = 8, COLUMNS = 2 * TILE, STRIP = COLUMNS * WARPS, ROW_TILES = STRIP / TILE;
constexpr int RING = 3; // of steps, each with 8 columns of Y

struct Arguments {
    View<double> x, y, c;
};

ANYWHERE int tiles_before(int strip)
{
    return strip * (strip + 1) * (WARPS / 2);
}

ANYWHERE int step_count(int64_t depth)
{
    return int(depth + TILE - 1) / TILE;
}

// Both are laid out as the tensor cores take them.

DEVICE Pair<double> *ring_of_y()
{
    return reinterpret_cast<Pair<double> *>(shared_memory());
}

DEVICE Pair<double> *strip_of_x()
{
    return ring_of_y() + RING * 2 * THREADS;
}

DEVICE void load_strip(const View<double> &x, int top)
{
    const int g = lane_index() / 4, q = lane_index() % 4;

    for (int step = 0; step < step_count(x.cols); step++)
#pragma unroll
        for (int k = 0; k < 2 * ROW_TILES / WARPS; k++) {
            const int tile = warp_index() + k / 2 * WARPS, i = top + tile * TILE + g,
                      j = step * TILE + 2 * q + k % 2;
            Pair<double> &pair = strip_of_x()[(step * ROW_TILES + tile) * WARP + lane_index()];
            double &element = k % 2 ? pair.second : pair.first;

            if (i < x.rows && j < x.cols)
                copy_later(&element, &x(i, j));
            else
                element = 0;
        }
    end_copy_group();
    await_copy_groups<0>();
}

// A lane has two neighbouring rows of Y. The columns beyond the last repeat that, and X has zeros for them.
class RowsOfY
{
public:
    DEVICE RowsOfY(const View<double> &matrix, int first_row)
        : y(matrix), row(first_row + lane_index() / 4 * 2)
    {
        for (int i = 1; i < RING; i++)
            request();
    }

    // The next step, which after a tile's last is the first of the warp's next tile.
    DEVICE void take(Pair<double> (&operand)[2])
    {
        request();
        await_copy_groups<RING - 1>();
        const Pair<double> even = *slot(0), odd = *slot(1);
        operand[0] = {even.first, odd.first};
        operand[1] = {even.second, odd.second};
    }

private:
    const View<double> &y;
    int row, column = 0, place = 0;

    DEVICE Pair<double> *slot(int parity) const
    {
        return ring_of_y() + (2 * place + parity) * THREADS + thread_index();
    }

    DEVICE void request()
    {
#pragma unroll
        for (int parity = 0; parity < 2; parity++) {
            const double *const from =
                y.data + row +
                uint64_t(uint32_t(y.ld)) *
                    uint32_t(smaller(column + lane_index() % 4 * 2 + parity, int(y.cols) - 1));

            if (row + 1 < int(y.rows))
                copy_later(slot(parity), reinterpret_cast<const Pair<double> *>(from));
            if (row + 1 == int(y.rows))
                copy_later(&slot(parity)->first, from);
        }
        end_copy_group();
        place = place == RING - 1 ? 0 : place + 1;
        column += TILE;
        if (column >= int(y.cols)) {
            column = 0;
            row += STRIP;
        }
    }
};

class Tile
{
public:
    DEVICE Tile(const Arguments &arguments, int first_row, int first_column)
        : p(arguments), top(first_row), left(first_column + lane_index() / 4 * 2)
    {
    }

    DEVICE void multiply(RowsOfY &y)
    {
        const int steps = step_count(p.x.cols);
        const Pair<double> *x = strip_of_x() + lane_index();

#pragma unroll 1
        for (int step = 0; step < steps; step++, x += ROW_TILES * WARP) {
            Pair<double> operand[2];

            if (step == steps / 2)
                prefetch_c();
            y.take(operand);
#pragma unroll
            for (int i = 0; i < ROW_TILES; i++)
                add_tile_product(sums[i], operand, x[i * WARP]);
        }
    }

    // The last row may have no partner.
    DEVICE void subtract() const
    {
        constexpr int AT_ONCE = smaller(2 * ROW_TILES, 16);
        const int rows_left = int(p.c.rows) - top - 2 * q, columns_left = int(p.c.cols) - left;
        double *const c[] = {&p.c(top + 2 * q, left), &p.c(top + 2 * q, left + 1)};
        const auto pair = [&](int k) { return reinterpret_cast<Pair<double> *>(c[k % 2] + k / 2 * TILE); };
        const auto count = [&](int k) { return k % 2 < columns_left ? rows_left - k / 2 * TILE : 0; };

#pragma unroll
        for (int done = 0; done < 2 * ROW_TILES; done += AT_ONCE) {
            Pair<double> old[AT_ONCE] = {};
#pragma unroll
            for (int k = done; k < done + AT_ONCE; k++)
                if (count(k) > 1)
                    old[k - done] = *pair(k);
#pragma unroll
            for (int k = done; k < done + AT_ONCE; k++) {
                const Pair<double> sum = sums[k / 2][k % 2];

                if (count(k) > 1)
                    *pair(k) = {old[k - done].first - sum.first, old[k - done].second - sum.second};
                if (count(k) == 1)
                    pair(k)->first -= sum.first;
            }
        }
    }

private:
    const Arguments &p;
    const int top, left, q = lane_index() % 4;
    Pair<double> sums[ROW_TILES][2] = {};

    DEVICE void prefetch_c() const
    {
        constexpr int LINE = 16;
#pragma unroll
        for (int half = 0; half < 2; half++)
            for (int i = top + q * LINE; i < top + STRIP; i += 4 * LINE)
                if (i < p.c.rows && left + half < p.c.cols)
                    prefetch(&p.c(i, left + half));
    }
};

__global__ void __launch_bounds__(THREADS, 1) shallow_update_kernel(const __grid_constant__ Arguments p)
{
    const int64_t tiles = tiles_before(int(p.c.rows + STRIP - 1) / STRIP);
    const int first = int(tiles * block_index() / block_count()),
              end = int(tiles * (block_index() + 1) / block_count());
    int strip = larger(int(std::sqrt(2 * float(first) / WARPS)) - 1, 0);

    while (tiles_before(strip + 1) <= first)
        strip++;
    for (; tiles_before(strip) < end; strip++) {
        const int top = strip * STRIP, before = tiles_before(strip),
                  stop = smaller(end, tiles_before(strip + 1));

        const int own = larger(first, before) + warp_index();
        RowsOfY y(p.y, (own - before) * COLUMNS);

        load_strip(p.x, top);
        sync_block();
        for (int number = own; number < stop; number += WARPS) {
            Tile tile(p, top, (number - before) * COLUMNS);

            tile.multiply(y);
            tile.subtract();
        }
        await_copy_groups<0>();
        sync_block();
    }
}

size_t shared_bytes_for(int64_t depth)
{
    return sizeof(Pair<double>) * size_t(RING * 2 * THREADS + ROW_TILES * WARP * step_count(depth));
}

bool is_in_pairs(Matrix a)
{
    return uintptr_t(a.data) % sizeof(Pair<double>) == 0 && a.ld % 2 == 0;
}

} // namespace

bool is_shallow_update(const Call *call, Matrix y, Matrix c)
{
    return c.type == REAL64 && !card(call)->slow_doubles && is_in_pairs(y) && is_in_pairs(c) &&
           c.rows == c.cols && c.rows >= TUNED(shallow_update_from) &&
           shared_bytes_for(y.cols) <= size_t(card(call)->shared_bytes);
}

void shallow_update(Call *call, Matrix x, Matrix y, Matrix c)
{
    launch(call, shallow_update_kernel,
           independent_blocks(TUNED(multiprocessors), THREADS, shared_bytes_for(x.cols)),
           {view<double>(x), view<double>(y), view<double>(c)});
}
