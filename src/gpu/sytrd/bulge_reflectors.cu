// Z := Q Z or Q^H Z with the Q of bulge chasing, on the tensor cores, which compute in double precision for
// any scalar type.
//
// The same step of 8 successive sweeps is a diamond, I + V F^T, with 8 columns and 8 rows more than the band.
// A pass takes some groups of 8 sweeps, the last pass first. It applies their first step, the last group
// first, then their second step, and so on. That order is Q's, but for reflectors that share no row.
//
// A warp's steps wait for each other, so passes overlap, which gives each tensor core several warps. A pass
// is cut into segments. A launch is a wavefront, in which each pass is one segment behind the one before it.
// Half of the columns may go on a second stream, whose blocks fill the multiprocessors at the end of a
// launch. For Q^H, all of this runs backwards.
//
// One kernel lays a wavefront's diamonds out as the tensor cores take them. In the other, a warp holds 16
// real or 8 complex columns of Z, transposed, in a window of registers that slides down them. A complex
// column counts as two, its real and imaginary parts. The window's next rows arrive in each thread's own
// shared memory, and the diamonds in a ring of chunks. The barrier before a chunk publishes it, and frees the
// one before it.
#include "band.cuh"
#include "gpu/kernels/wide.cuh"
#include "kernels.h"

namespace
{

constexpr int TILE = 8;
// A multiprocessor has registers for two blocks.
constexpr int THREADS = block_size(128), WARPS = THREADS / WARP;

template <class T, int BAND>
struct Diamonds {
    static constexpr int PARTS = IS_COMPLEX<T> ? 2 : 1;
    static constexpr int STEP = BAND / TILE, TILES = STEP + 1; // in tiles of rows
    static constexpr int GROUPS = 3 * STEP / 2,
                         SWEEPS = TILE * GROUPS; // of a pass: the window fills the registers
    static constexpr int PAIRS = 2 * TILES * PARTS * WARP;

    // The Pair that a lane takes from a tile of F or of V.
    ANYWHERE static int place(bool of_v, int tile, int part, int lane)
    {
        return ((of_v * TILES + tile) * PARTS + part) * WARP + lane;
    }
};

template <class T>
struct Arguments {
    View<T> a, z;
    Pair<double> *diamonds;
    int head, segment; // of the wavefront's first pass
    int length;        // of a whole segment, in steps
    int pass_blocks;
    int stream, streams; // which take the blocks of columns in turn
    bool is_adjoint;
};

// That of one of the wavefront's passes.
template <class T, int BAND>
struct Segment {
    using D = Diamonds<T, BAND>;

    int head, top, steps;
    Pair<double> *diamonds;

    DEVICE Segment(const Arguments<T> &p, int pass)
        : head(p.head - pass * D::SWEEPS), top(head + (p.segment - pass) * p.length * BAND),
          steps(smaller(p.length, (int(p.z.rows) - top + BAND - 1) / BAND)),
          diamonds(p.diamonds + int64_t(pass) * p.length * D::GROUPS * D::PAIRS)
    {
    }
};

template <class T, int BAND>
struct PackShared {
    static constexpr int HEIGHT = BAND + TILE;
    Wide<T> v[TILE][HEIGHT + 1], gram[TILE][TILE], tau[TILE];
};

// A warp for each diamond. Its barriers publish V and V^H V.
template <class T, int BAND>
__global__ void pack_kernel(Arguments<T> p)
{
    using D = Diamonds<T, BAND>;
    using W = Wide<T>;
    auto &shared = *reinterpret_cast<PackShared<T, BAND> *>(shared_memory());
    const Segment<T, BAND> segment(p, block_index() / (p.length * D::GROUPS));
    const int number = block_index() % (p.length * D::GROUPS),
              offset = TILE * (D::GROUPS - 1 - number % D::GROUPS);
    const int head = segment.head + offset, top = segment.top + offset + number / D::GROUPS * BAND;

    if (number / D::GROUPS >= segment.steps)
        return;
    for (int i = lane_index(); i < shared.HEIGHT; i += WARP)
#pragma unroll
        for (int j = 0; j < TILE; j++) {
            const bool exists = head + j > 0 && i >= j && i < j + BAND && top + i < p.a.rows;
            const T stored = exists ? reflector_element(p.a, head + j, top + i) : 0;
            const W element = converted<W>(stored);
            shared.v[j][i] = i == j ? double(exists) : element;
            if (i == j)
                shared.tau[j] = element;
        }
    sync_block();

    // The 28 pairs j < l, folded into 4 rows of 8.
    const int x = lane_index() / TILE, y = lane_index() % TILE;
    if (const int j = y > x ? x : TILE - 1 - x, l = y > x ? y : TILE - 1 - y; j < l) {
        W sum = 0;
#pragma unroll 8
        for (int i = 0; i < BAND; i++)
            add_product(sum, conjugate(shared.v[j][j + i]), shared.v[l][j + i]);
        shared.gram[j][l] = sum;
    }
    sync_block();

    // f_j = -tau_j (conj(v_j) + the sum of v_j^H v_l f_l over l > j). The adjoint is I + conj(F) V^H.
    const int turn = p.is_adjoint ? segment.steps * D::GROUPS - 1 - number : number;
    auto *const out = reinterpret_cast<double *>(segment.diamonds + turn * D::PAIRS);
    for (int i = lane_index(); i < shared.HEIGHT; i += WARP) {
        const int tile = p.is_adjoint ? D::TILES - 1 - i / TILE : i / TILE;
        W f[TILE];
#pragma unroll
        for (int j = TILE - 1; j >= 0; j--) {
            const W v = shared.v[j][i];
            W sum = conjugate(v);
#pragma unroll
            for (int l = j + 1; l < TILE; l++)
                add_product(sum, shared.gram[j][l], f[l]);
            f[j] = -shared.tau[j] * sum;
            const W of_f = p.is_adjoint ? conjugate(v) : f[j], of_v = p.is_adjoint ? conjugate(f[j]) : v;
#pragma unroll
            for (int part = 0; part < D::PARTS; part++) {
                out[2 * D::place(false, tile, part, 4 * j) + i % TILE] = part ? imaginary(of_f) : real(of_f);
                out[2 * D::place(true, tile, part, 4 * (i % TILE)) + j] = part ? imaginary(of_v) : real(of_v);
            }
        }
    }
}

// Its tiles count from the end that leaves it first.
template <class T, int BAND, bool UPWARDS>
class Window
{
public:
    using D = Diamonds<T, BAND>;
    static constexpr int OWN_COLUMNS = 2 / D::PARTS, COLUMNS = TILE * OWN_COLUMNS;
    static constexpr int CHUNK = BAND == WIDE_BAND ? 2 / D::PARTS : 1, RING = 3;
    static_assert(D::GROUPS / CHUNK >= RING,
                  "rows that a step's second chunk requests are due at the next step");

    struct Shared {
        Pair<double> *ring;
        Pair<T> *next_rows;

        ANYWHERE explicit Shared(Layout &layout)
            : ring(layout.take<Pair<double>>(RING * CHUNK * D::PAIRS)),
              next_rows(layout.take<Pair<T>>(D::STEP * OWN_COLUMNS * THREADS))
        {
        }
    };

    // A lane that has no column computes on whatever its shared memory holds, which no other lane sees.
    DEVICE Window(const View<T> &z, const Segment<T, BAND> &segment, int first_column)
        : steps(segment.steps), diamonds(segment.diamonds), shared(carve_shared<Shared>())
    {
        const int left = first_column + warp_index() * COLUMNS + lane_index() / 4;
        const int row = segment.top + (UPWARDS ? steps * BAND + D::SWEEPS - TILE : 0);
#pragma unroll
        for (int c = 0; c < OWN_COLUMNS; c++) {
            exists[c] = left + TILE * c < z.cols;
            top[c] = reinterpret_cast<Pair<T> *>(&z(row, exists[c] ? left + TILE * c : 0)) + lane_index() % 4;
        }
    }

    DEVICE void run()
    {
        request_rows(D::GROUPS);
        request_chunk(0);
        request_chunk(1);
#pragma unroll
        for (int i = 0; i < D::GROUPS; i++)
            load(x[i], [&](int c) { return exists[c] ? top[c][TO_NEXT_TILE * i] : Pair<T>{}; });
        for (int step = 0; step < steps; step++) {
            apply_step(step);
            slide();
        }
#pragma unroll
        for (int i = 0; i < D::GROUPS; i++)
            store(i);
    }

private:
    using Tile = Pair<double>[2];
    static constexpr int TO_NEXT_TILE = UPWARDS ? -TILE / 2 : TILE / 2;

    const int steps;
    const Pair<double> *const diamonds;
    const Shared shared;
    Pair<T> *top[OWN_COLUMNS];
    bool exists[OWN_COLUMNS];
    Tile x[D::GROUPS + D::STEP];

    template <class Read>
    DEVICE static void load(Tile &tile, Read read)
    {
#pragma unroll
        for (int c = 0; c < OWN_COLUMNS; c++) {
            const Pair<T> rows = read(c);
            tile[c] = {real(rows.first), real(rows.second)};
            if constexpr (IS_COMPLEX<T>)
                tile[1] = {imaginary(rows.first), imaginary(rows.second)};
        }
    }

    DEVICE void store(int i) const
    {
        using R = Real<T>;
#pragma unroll
        for (int c = 0; c < OWN_COLUMNS; c++)
            if (exists[c])
                top[c][TO_NEXT_TILE * i] = {from_parts<T>(R(x[i][c].first), R(x[i][1].first)),
                                            from_parts<T>(R(x[i][c].second), R(x[i][1].second))};
    }

    DEVICE Pair<T> &next_rows(int i, int c) const
    {
        return shared
            .next_rows[(warp_index() * D::STEP * OWN_COLUMNS + i * OWN_COLUMNS + c) * WARP + lane_index()];
    }

    DEVICE void request_rows(int first_tile) const
    {
#pragma unroll
        for (int i = 0; i < D::STEP * OWN_COLUMNS; i++)
            if (exists[i % OWN_COLUMNS])
                copy_later(&next_rows(i / OWN_COLUMNS, i % OWN_COLUMNS),
                           top[i % OWN_COLUMNS] + TO_NEXT_TILE * (first_tile + i / OWN_COLUMNS));
    }

    DEVICE Pair<double> *in_ring(int chunk) const
    {
        return shared.ring + uint32_t(chunk) % RING * CHUNK * D::PAIRS;
    }

    DEVICE void request_chunk(int chunk) const
    {
        const Pair<double> *const from = diamonds + (chunk * CHUNK * D::PAIRS + thread_index());
        Pair<double> *const to = in_ring(chunk) + thread_index();

        if (chunk < steps * (D::GROUPS / CHUNK))
#pragma unroll
            for (int i = 0; i < CHUNK * D::PAIRS; i += THREADS)
                if (i + THREADS <= CHUNK * D::PAIRS || i + thread_index() < CHUNK * D::PAIRS)
                    copy_later(to + i, from + i);
        end_copy_group();
    }

    DEVICE static void multiply_by_i(Tile &product, const Tile &tile)
    {
        product[0] = {-tile[1].first, -tile[1].second};
        product[1] = tile[0];
    }

    // X := X + (X F) V^T, from one of the window's tiles on.
    DEVICE void apply_diamond(const Pair<double> *diamond, int first)
    {
        Tile w[D::PARTS] = {};

#pragma unroll
        for (int i = 0; i < D::TILES * D::PARTS; i++)
            add_tile_product(w[i % D::PARTS], x[first + i / D::PARTS],
                             diamond[D::place(false, i / D::PARTS, i % D::PARTS, 0)]);
        if constexpr (IS_COMPLEX<T>) {
            w[0][0] = {w[0][0].first - w[1][1].first, w[0][0].second - w[1][1].second};
            w[0][1] = {w[0][1].first + w[1][0].first, w[0][1].second + w[1][0].second};
            multiply_by_i(w[1], w[0]);
        }
#pragma unroll
        for (int i = 0; i < D::TILES * D::PARTS; i++)
            add_tile_product(x[first + i % D::TILES], w[i / D::TILES],
                             diamond[D::place(true, i % D::TILES, i / D::TILES, 0)]);
    }

    DEVICE void apply_step(int step)
    {
#pragma unroll
        for (int done = 0; done < D::GROUPS; done += CHUNK) {
            const int chunk = step * (D::GROUPS / CHUNK) + done / CHUNK;

            await_copy_groups<RING - 2>();
#pragma unroll
            for (int i = 0; i < D::STEP && done == 0; i++)
                load(x[D::GROUPS + i], [&](int c) { return next_rows(i, c); });
            sync_block();
            if (done == CHUNK && step + 1 < steps)
                request_rows(D::GROUPS + D::STEP);
            request_chunk(chunk + RING - 1);
#pragma unroll
            for (int i = 0; i < CHUNK; i++)
                apply_diamond(in_ring(chunk) + i * D::PAIRS + lane_index(), D::GROUPS - 1 - done - i);
        }
    }

    DEVICE void slide()
    {
#pragma unroll
        for (int i = 0; i < D::STEP; i++)
            store(i);
#pragma unroll
        for (int i = 0; i < 2 * D::GROUPS; i++)
            x[i / 2][i % 2] = x[i / 2 + D::STEP][i % 2];
#pragma unroll
        for (int c = 0; c < OWN_COLUMNS; c++)
            top[c] += TO_NEXT_TILE * D::STEP;
    }
};

template <class T, int BAND, bool IS_ADJOINT>
__global__ void __launch_bounds__(THREADS, 2) apply_kernel(const __grid_constant__ Arguments<T> p)
{
    using W = Window<T, BAND, IS_ADJOINT>;
    const Segment<T, BAND> segment(p, block_index() / p.pass_blocks);
    const int first = (block_index() % p.pass_blocks * p.streams + p.stream) * WARPS * W::COLUMNS;

    if (first < p.z.cols)
        W(p.z, segment, first).run();
}

// That have their diamonds at once.
constexpr int WAVEFRONTS = 2;

// With few columns, only many short segments at once can fill the card.
int64_t segment_steps(int64_t columns, int64_t band)
{
    return smaller(TUNED(diamond_steps), larger<int64_t>(columns / band / TUNED(diamond_segments), 2));
}

// The wavefronts that need a sweep with one of these heads, and no later one.
template <class T, int BAND, bool IS_ADJOINT>
void multiply(Call *call, Call *second, Band band, Range heads, Matrix z, Matrix work)
{
    using D = Diamonds<T, BAND>;
    using W = Window<T, BAND, IS_ADJOINT>;
    static_assert(D::SWEEPS + BAND <= BULGE_PADDING);

    const int64_t n = z.rows, length = segment_steps(z.cols, BAND), passes = divide_up(n, D::SWEEPS),
                  waves = passes - 1 + divide_up(n, length * BAND);
    const int streams = second ? 2 : 1;
    const int64_t pass_blocks = divide_up(z.cols, streams * WARPS * W::COLUMNS);

    for (int64_t done = 0; done < waves; done++) {
        // The passes before the first have reached the last row.
        const int64_t wave = IS_ADJOINT ? waves - 1 - done : done,
                      beyond = (passes - 1) * D::SWEEPS + wave * length * BAND - n,
                      first = beyond < 0 ? 0 : beyond / (D::SWEEPS + length * BAND) + 1;
        const int64_t count = smaller(wave + 1, passes) - first, head = (passes - 1 - first) * D::SWEEPS,
                      latest = smaller(head + D::SWEEPS, n) - 1;
        if (latest < heads.first || latest >= heads.end)
            continue;

        const Grid grid = independent_blocks(count * pass_blocks, THREADS, bytes_for<typename W::Shared>());
        const Matrix diamonds = corner(work, wave % WAVEFRONTS * (work.rows / WAVEFRONTS), 0);
        Arguments<T> p = {view<T>(band.a),
                          view<T>(z),
                          elements<Pair<double>>(diamonds),
                          int(head),
                          int(wave - first),
                          int(length),
                          int(pass_blocks),
                          0,
                          streams,
                          IS_ADJOINT};

        launch(call, pack_kernel<T, BAND>,
               independent_blocks(count * length * D::GROUPS, WARP, sizeof(PackShared<T, BAND>)), p);
        if (second)
            follow(second, call);
        launch(call, apply_kernel<T, BAND, IS_ADJOINT>, grid, p);
        // The next wavefront takes the place of the last one.
        if (second) {
            follow(call, second);
            p.stream = 1;
            launch(second, apply_kernel<T, BAND, IS_ADJOINT>, grid, p);
        }
    }
    if (second)
        follow(call, second);
}

} // namespace

int64_t bulge_product_work(Type type, int64_t n)
{
    return with_band(type, band_width(), [&]<class T, int BAND>() {
        return (divide_up(n, BAND) + TUNED(diamond_steps)) * Diamonds<T, BAND>::GROUPS *
               Diamonds<T, BAND>::PAIRS * 2 * WAVEFRONTS;
    });
}

void multiply_by_sweeps(Call *call, Call *second, Band band, Matrix z, Matrix work)
{
    with_band(z.type, band.r.rows, [&]<class T, int BAND>() {
        multiply<T, BAND, false>(call, second, band, {1, z.rows}, z, work);
    });
}

void multiply_by_adjoint_of_sweeps(Call *call, Call *second, Band band, Range heads, Matrix z, Matrix work)
{
    with_band(z.type, band.r.rows,
              [&]<class T, int BAND>() { multiply<T, BAND, true>(call, second, band, heads, z, work); });
}
