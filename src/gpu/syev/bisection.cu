// Eigenvalues of a real tridiagonal matrix by Sturm counts, in double precision.
//
// The intervals are of the numbers' bits, so the search needs no tolerance and ends at two neighbouring
// numbers, however small they are. A group of lanes cuts one eigenvalue's interval into equal parts. All
// groups take their points from one tree, so the results ascend whatever the rounding does to the counts.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(128);

// Beside other work, the search keeps to few multiprocessors. One that runs it takes no kernel with other
// needs for shared memory.
constexpr int CROWDED_THREADS = block_size(512);

// No eigenvalue reaches BOUND, and its product with MOST_WEIGHT has a normal reciprocal.
constexpr double BOUND = 0x1p34, MOST_WEIGHT = 0x1p980, LEAST_PIVOT = 0x1p-950;

// The ratio of two minors within this factor of 1 is above LEAST_PIVOT.
constexpr double MOST_MINOR = 0x1p475;

// The counts are those of W^1/2 (T - x I) W^1/2, which has the same inertia. A row's weight is the power of
// two that brings its largest element near 1, so no square underflows beside a huge element elsewhere.
struct Row {
    double weight, diagonal, left_squared;
};

constexpr int RUN = 8;

struct alignas(16) Run {
    Row rows[RUN];
};

// Comparisons of these keep the units for double precision free.
DEVICE uint32_t high_word(double x)
{
    return uint32_t(bits_of(x) >> 32);
}

constexpr uint32_t SIGN = 1U << 31;

// Of T - x I, down to some row.
struct Pivots {
    double x, last = 1;
    int not_positive = 0;

    DEVICE double shifted(Row row) const
    {
        return row.diagonal - x * row.weight;
    }

    // A tiny pivot counts as one of LEAST_PIVOT, with its sign. That is chosen beside the division, not
    // before it.
    DEVICE void take(Row row)
    {
        const double inverse = reciprocal(last), guard = last > 0 ? 1 / LEAST_PIVOT : -1 / LEAST_PIVOT;

        last = shifted(row) - row.left_squared * (std::fabs(last) > LEAST_PIVOT ? inverse : guard);
        not_positive += last <= 0;
    }

    // Pivots are ratios of leading minors, whose recurrence has no division and rounds no worse. That is
    // refused if an underflow may have mattered, or the last pivot is extreme. An overflow lasts to the end.
    DEVICE bool take_by_minors(const Run &run)
    {
        double before = 1, minor = last;
        uint32_t least = high_word(minor) & ~SIGN, changes = 0;

#pragma unroll
        for (const Row row : run.rows) {
            const double next = std::fma(shifted(row), minor, -row.left_squared * before);

            least = smaller(least, high_word(next) & ~SIGN);
            changes += (high_word(next) ^ high_word(minor)) / SIGN;
            before = minor;
            minor = next;
        }
        if (least < high_word(1 / MOST_MINOR) ||
            larger(high_word(minor) & ~SIGN, high_word(before) & ~SIGN) >= high_word(MOST_MINOR))
            return false;
        last = minor * reciprocal(before);
        not_positive += int(changes);
        return true;
    }
};

struct Rows {
    const Row *rows;
    int n;

    // For all lanes of a warp together. Each brings a row to shared memory, and loads its next ahead of its
    // turn. A row beyond the matrix adds a pivot of 1.
    DEVICE int count_up_to(double x) const
    {
        static_assert(WARP % RUN == 0);
        Run *const runs = reinterpret_cast<Run *>(shared_memory()) + warp_index() * (WARP / RUN);
        const int lane = lane_index();
        Pivots pivots = {x};
        Row next = rows[smaller(lane, n - 1)];

        for (int i = 0; i < n; i += WARP) {
            sync_warp();
            runs[lane / RUN].rows[lane % RUN] = i + lane < n ? next : Row{0, 1, 0};
            sync_warp();
            next = rows[smaller(i + WARP + lane, n - 1)];
#pragma unroll
            for (int k = 0; k < WARP / RUN; k++)
                if (const Run run = runs[k]; !pivots.take_by_minors(run))
#pragma unroll
                    for (const Row row : run.rows)
                        pivots.take(row);
        }
        return pivots.not_positive;
    }
};

Grid counting_grid(int64_t blocks, int threads)
{
    return independent_blocks(blocks, threads, size_t(threads) * sizeof(Row));
}

Rows rows_of(Matrix weighted)
{
    static_assert(sizeof(Row) == WEIGHTED_ROW * sizeof(double));
    return {elements<Row>(weighted), int(weighted.rows / WEIGHTED_ROW)};
}

// Keys are ordered like the numbers that they stand for.
constexpr uint64_t KEY_OF_ZERO = uint64_t(1) << 63;

DEVICE double number(uint64_t key)
{
    return key >= KEY_OF_ZERO ? from_bits<double>(key - KEY_OF_ZERO) : -from_bits<double>(KEY_OF_ZERO - key);
}

struct Search {
    Rows t;
    double *values;
    int first, count, lanes;
    uint64_t resolution;
};

// The eigenvalue is in (low, high].
__global__ void __launch_bounds__(CROWDED_THREADS, 1) bisect_kernel(Search p)
{
    const int item = (block_index() * thread_count() + thread_index()) / p.lanes,
              member = thread_index() % p.lanes;
    const uint32_t group = ~0U >> (WARP - p.lanes) << (lane_index() - member);
    uint64_t low = KEY_OF_ZERO - bits_of(BOUND), high = KEY_OF_ZERO + bits_of(BOUND);

    for (uint64_t step = high - low; step > p.resolution;) {
        step = (step + uint64_t(p.lanes)) / uint64_t(p.lanes + 1);
        const auto point = [&](int i) { return low + smaller(uint64_t(i) * step, high - low); };
        const bool is_below = p.t.count_up_to(number(point(member + 1))) <= p.first + item;
        const int below = p.lanes > 1 ? lane_count(warp_vote(is_below) & group) : is_below;
        const uint64_t next = point(below);

        high = point(below + 1);
        low = next;
    }
    if (member == 0 && item < p.count)
        p.values[item] = number(high);
}

struct Counting {
    Rows t;
    double low, high;
    int64_t *counts;
};

__global__ void count_kernel(Counting p)
{
    const int count = p.t.count_up_to(smaller(larger(thread_index() ? p.high : p.low, -BOUND), BOUND));

    if (thread_index() < 2)
        p.counts[thread_index()] = count;
}

template <class R>
struct Weighing {
    const R *d, *e;
    Row *rows;
    int n;

    DEVICE double left_of(int i) const
    {
        return i > 0 && i < n ? e[i - 1] : 0;
    }

    DEVICE double weight_of(int i) const
    {
        const double largest =
            larger(std::fabs(double(d[i])), larger(std::fabs(left_of(i)), std::fabs(left_of(i + 1))));
        return smaller(power_of_two<double>(-exponent_above<double>(biased_exponent(largest), 0)),
                       MOST_WEIGHT);
    }
};

template <class R>
__global__ void weigh_kernel(Weighing<R> p)
{
    if (const int i = block_index() * THREADS + thread_index(); i < p.n) {
        const double weight = p.weight_of(i), e = p.left_of(i);
        p.rows[i] = {weight, p.d[i] * weight, (e * weight) * (e * p.weight_of(larger(i - 1, 0)))};
    }
}

template <class R>
struct Storing {
    View<double> values;
    ValueRange range;
    R *to;
};

template <class R>
__global__ void store_kernel(Storing<R> p)
{
    if (const int i = block_index() * THREADS + thread_index(); i < p.values.rows)
        p.to[i] = R(smaller(larger(p.values(i, 0) * p.range.factor, p.range.least), p.range.most));
}

Grid threads(int64_t count)
{
    return independent_blocks(divide_up(count, THREADS), THREADS);
}

} // namespace

void weigh_rows(Call *call, Matrix d, Matrix e, Matrix weighted)
{
    with_real(d.type, [&]<class R>(R) {
        launch(call, weigh_kernel<R>, threads(d.rows),
               {elements<R>(d), elements<R>(e), elements<Row>(weighted), int(d.rows)});
    });
}

void count_eigenvalues(Call *call, Matrix weighted, double low, double high, Matrix counts)
{
    launch(call, count_kernel, counting_grid(1, WARP),
           {rows_of(weighted), low, high, elements<int64_t>(counts)});
}

// More lanes mean fewer rounds and more work. In single precision the search stops at a sixteenth of the last
// place.
void bisect(Call *call, Matrix weighted, Type precision, int64_t first, Matrix values)
{
    const int crowd = call == on_stream(call, FOREGROUND) ? THREADS : CROWDED_THREADS;
    int lanes = WARP;

    while (lanes > 1 && lanes * values.rows > TUNED(bisection_threads))
        lanes /= 2;
    launch(call, bisect_kernel, counting_grid(divide_up(lanes * values.rows, crowd), crowd),
           {rows_of(weighted), elements<double>(values), int(first), int(values.rows), lanes,
            precision == REAL32 ? uint64_t(1) << 25 : 1});
}

void store_eigenvalues(Call *call, Matrix values, ValueRange range, Matrix to)
{
    with_real(to.type, [&]<class R>(R) {
        launch(call, store_kernel<R>, threads(to.rows), {view<double>(values), range, elements<R>(to)});
    });
}
