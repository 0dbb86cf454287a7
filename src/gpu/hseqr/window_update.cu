// Multiplies what lies beside and above each window, and Z, by the window's U, in place and in double
// precision on the tensor cores. A line is a row that U multiplies from the right, or the adjoint of a
// column. A warp has 16 real lines in registers, or the two parts of 8 complex ones. The block has U in
// shared memory, which its barrier publishes.
#include "window.cuh"

namespace
{

constexpr int THREADS = block_size(256), TILE = 8, TILES = WIDEST_WINDOW / TILE;

template <class T>
constexpr int WARP_LINES = IS_COMPLEX<T> ? 8 : 16;
template <class T>
constexpr int BLOCK_LINES = THREADS / WARP * WARP_LINES<T>;

template <class T>
struct Arguments {
    WindowArguments<T> windows;
    View<T> z;
    int first_column, end_column, first_row;
    int beside, above, in_z; // the blocks of each window
};

template <class T>
struct Lines {
    T *data;
    int64_t line_step, step;
    int count;
    bool are_columns;

    DEVICE T &operator()(int line, int k) const
    {
        return data[line * line_step + k * step];
    }
};

template <class T>
struct Shared {
    int ld; // in pairs. The two columns that a quarter of a warp reads lie in different banks.
    Pair<double> *re, *im;

    ANYWHERE Shared(Layout &layout, int width)
        : ld((width + 15) / 16 * 8 + 4), re(layout.take<Pair<double>>(ld * (width + TILE))),
          im(layout.take<Pair<double>>(IS_COMPLEX<T> ? ld * (width + TILE) : 0))
    {
    }
};

// Those of a block, from its number among the window's.
template <class T>
DEVICE Lines<T> lines_of(const Arguments<T> &p, int number, int first, int end)
{
    const bool are_columns = number < p.beside, in_z = number >= p.beside + p.above;
    const int skipped = (number - (are_columns ? 0 : in_z ? p.beside + p.above : p.beside)) * BLOCK_LINES<T>;
    const int start = skipped + (are_columns ? larger(end, p.first_column) : in_z ? 0 : p.first_row);
    const int count = (are_columns ? p.end_column : in_z ? int(p.z.rows) : first) - start;
    const View<T> &a = in_z ? p.z : p.windows.h;

    if (count <= 0)
        return {};
    return are_columns ? Lines<T>{&a(first, start), a.ld, 1, count, true}
                       : Lines<T>{&a(start, first), 1, a.ld, count, false};
}

// With zeros up to whole tiles.
template <class T>
DEVICE void load_factor(const Shared<T> &s, const T *u, int64_t ld, int size)
{
    const int padded = (size + TILE - 1) / TILE * TILE, i = 2 * lane_index();

#pragma unroll 8
    for (int j = warp_index(); j < padded && i < padded; j += THREADS / WARP) {
        const T one = larger(i, j) < size ? u[i + j * ld] : T(0);
        const T other = larger(i + 1, j) < size ? u[i + 1 + j * ld] : T(0);

        s.re[lane_index() + j * s.ld] = {real(one), real(other)};
        if constexpr (IS_COMPLEX<T>)
            s.im[lane_index() + j * s.ld] = {imaginary(one), imaginary(other)};
    }
}

// The lane's elements k and k + 1 of its lines, as add_tile_product has them.
template <class T>
DEVICE void load_tile(const Lines<T> &lines, int line, int k, int size, Pair<double> (&tile)[2])
{
    const auto at = [&](int i, int j) {
        return i < lines.count && j < size ? mirrored(lines(i, j), lines.are_columns) : T(0);
    };
    const T one = at(line, k), other = at(line, k + 1);

    tile[0] = {real(one), real(other)};
    if constexpr (IS_COMPLEX<T>)
        tile[1] = {imaginary(one), imaginary(other)};
    else
        tile[1] = {at(line + TILE, k), at(line + TILE, k + 1)};
}

template <class T>
DEVICE void store_tile(const Lines<T> &lines, int line, int k, int size, const Pair<double> (&tile)[2])
{
    const auto set = [&](int i, int j, double re, double im) {
        if (i < lines.count && j < size)
            lines(i, j) = mirrored(from_parts<T>(Real<T>(re), Real<T>(im)), lines.are_columns);
    };

    set(line, k, tile[0].first, tile[1].first);
    set(line, k + 1, tile[0].second, tile[1].second);
    if constexpr (!IS_COMPLEX<T>) {
        set(line + TILE, k, tile[1].first, 0);
        set(line + TILE, k + 1, tile[1].second, 0);
    }
}

template <class T>
__global__ void __launch_bounds__(THREADS, 2) window_update_kernel(const __grid_constant__ Arguments<T> p)
{
    const int blocks = p.beside + p.above + p.in_z, window = block_index() / blocks;
    const int first = p.windows.places[2 * window], size = p.windows.places[2 * window + 1];
    const int g = lane_index() / 4, q = lane_index() % 4, line = warp_index() * WARP_LINES<T> + g;
    const Lines<T> lines = size > 0 ? lines_of(p, block_index() % blocks, first, first + size) : Lines<T>{};
    const Shared<T> s = carve_shared<Shared<T>>(p.windows.width);
    Pair<double> x[TILES][2];

    if (lines.count == 0)
        return;
#pragma unroll
    for (int k = 0; k < TILES; k++)
        load_tile(lines, line, TILE * k + 2 * q, size, x[k]);
    load_factor(s, &p.windows.factors(0, window * p.windows.width), p.windows.factors.ld, size);
    sync_block();
    for (int j = 0; j < size && line - g < lines.count; j += TILE) {
        Pair<double> sum[2] = {};

#pragma unroll
        for (int k = 0; k < TILES; k++)
            if (const int place = TILE / 2 * k + q + (j + g) * s.ld; TILE * k < size) {
                add_tile_product(sum, x[k], s.re[place]);
                if constexpr (IS_COMPLEX<T>)
                    add_tile_product(sum, {{-x[k][1].first, -x[k][1].second}, x[k][0]}, s.im[place]);
            }
        store_tile(lines, line, j + 2 * q, size, sum);
    }
}

// The columns beside each window, the rows above it, and the first rows of Z.
void update(Call *call, const Windows *w, int64_t count, Range beside, Range above, int64_t z_rows)
{
    with_scalar(w->h.type, [&]<class T>(T) {
        const auto blocks = [](int64_t lines) { return int(divide_up(lines, BLOCK_LINES<T>)); };
        const Arguments<T> p = {WindowArguments<T>(*w),
                                view<T>(w->z),
                                int(beside.first),
                                int(beside.end),
                                int(above.first),
                                blocks(beside.end - beside.first),
                                blocks(above.end - above.first),
                                blocks(z_rows)};

        launch(call, window_update_kernel<T>,
               independent_blocks(count * (p.beside + p.above + p.in_z), THREADS,
                                  bytes_for<Shared<T>>(p.windows.width)),
               p);
    });
}

} // namespace

// The rows of one window cross the columns of another, so several take two launches.
void update_kept(Call *call, const Windows *w, int64_t count)
{
    if (count > 1)
        update(call, w, count, w->kept, {}, 0);
    update(call, w, count, count > 1 ? Range{} : w->kept, w->kept, 0);
}

void update_lagging(Call *background, const Windows *w, int64_t count)
{
    update(background, w, count, {w->kept.end, w->h.cols}, {}, w->z.rows);
}
