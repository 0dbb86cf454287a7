// Osborne's scaling by powers of two, with gebal's rule for each row and in its order. Only the exponents
// change until the end. For a block of rows, one kernel sums what lies outside the block's square. One warp
// then decides, with a lane for each row.
#include "gpu/kernels/powers.cuh"
#include "kernels.h"
#include "line_blocks.cuh"

namespace
{

// Of a row or a column. With two sums, no square overflows, and none that matters underflows.
struct LineSizes {
    double large_squares, small_squares, largest;

    template <class T>
    DEVICE void add(T x, bool is_active)
    {
        const double size = size_of(x), factor = size > 1 ? 0x1p-500 : 0x1p500;
        const double re = real(x) * factor, im = imaginary(x) * factor,
                     square = is_active ? re * re + im * im : 0;

        large_squares += size > 1 ? square : 0;
        small_squares += size > 1 ? 0 : square;
        largest = larger(largest, size);
    }

    DEVICE double norm() const
    {
        return large_squares > 0 ? std::sqrt(large_squares + small_squares * 0x1p-1000 * 0x1p-1000) * 0x1p500
                                 : std::sqrt(small_squares) * 0x1p-500;
    }

    DEVICE LineSizes in_block() const
    {
        return {total_in_block(large_squares), total_in_block(small_squares), largest_in_block(largest)};
    }
};

struct Cross {
    LineSizes column, row;
};

static_assert(sizeof(Cross) == BALANCING_SUMS * sizeof(double) && MOST_BALANCED_ROWS == WARP);

template <class T>
struct Arguments {
    View<T> a;
    int32_t *exponents, *has_changed;
    Cross *outside;
    int first, end, block_first, block_end;
};

template <class T>
__global__ void outside_kernel(Arguments<T> p)
{
    const int i = p.block_first + block_index(), own = p.exponents[i];
    Cross sizes = {};

    for (int k = thread_index(); k < p.a.rows; k += LINE_THREADS)
        if (k < p.block_first || k >= p.block_end) {
            sizes.column.add(scaled(p.a(k, i), own - p.exponents[k]), k >= p.first && k < p.end);
            sizes.row.add(scaled(p.a(i, k), p.exponents[k] - own), k >= p.first && k < p.end);
        }
    sizes = {sizes.column.in_block(), sizes.row.in_block()};
    if (thread_index() == 0)
        p.outside[block_index()] = sizes;
}

// What to add to a row's exponent, which multiplies its column and divides the row itself. It brings their
// norms within a factor of 2, if that takes 5% off their sum, and as far as everything stays in a safe range.
template <class R>
DEVICE int best_step(Cross sizes, int exponent)
{
    constexpr int LIMIT = Format<R>::BIAS - 1 - Format<R>::FRACTION_BITS;
    const R column = R(sizes.column.norm()), row = R(sizes.row.norm());
    const bool column_grows = column < row / 2;
    const R most = power_of_two<R>(LIMIT - 1), least = power_of_two<R>(1 - LIMIT);
    const auto largest_of = [](LineSizes line) { return R(line.largest); };
    R rising = column_grows ? column : row, falling = column_grows ? row : column;
    R top = larger(rising, largest_of(column_grows ? sizes.column : sizes.row));
    R bottom = smaller(falling / 2, largest_of(column_grows ? sizes.row : sizes.column));
    int steps = 0;

    if (column == 0 || row == 0)
        return 0;
    for (; (column_grows ? rising < falling / 2 : rising <= falling / 2) && steps < LIMIT - 1 && top < most &&
           bottom > least;
         steps++)
        rising *= 2, top *= 2, falling /= 2, bottom /= 2;

    const int step = column_grows ? steps : -steps;
    return rising + falling < R(0.95) * (column + row) && std::abs(exponent + step) < LIMIT ? step : 0;
}

// Each round, the rows that are still to come find their steps, and the first that has one takes it. The
// barriers protect the exponents in shared memory.
template <class T>
__global__ void decide_kernel(Arguments<T> p)
{
    const int count = p.block_end - p.block_first, i = lane_index();
    const View<T> a = {&p.a(p.block_first, p.block_first), count, count, p.a.ld};
    int32_t *const exponents = reinterpret_cast<int32_t *>(shared_memory());

    if (i < count)
        exponents[i] = p.exponents[p.block_first + i];
    for (int next = 0; next < count; next++) {
        int step = 0;

        sync_warp();
        if (i >= next && i < count) {
            Cross sizes = p.outside[i];
#pragma unroll 4
            for (int k = 0; k < count; k++) {
                sizes.column.add(scaled(a(k, i), exponents[i] - exponents[k]), true);
                sizes.row.add(scaled(a(i, k), exponents[k] - exponents[i]), true);
            }
            step = best_step<Real<T>>(sizes, exponents[i]);
        }
        const uint32_t changing = warp_vote(step != 0);
        if (!changing)
            return;
        next = lowest_lane(changing);
        sync_warp();
        if (i == next) {
            p.exponents[p.block_first + i] = exponents[i] += step;
            *p.has_changed = 1;
        }
    }
}

template <class T>
__global__ void apply_kernel(Arguments<T> p)
{
    const int j = block_index();

#pragma unroll 4
    for (int i = thread_index(); i < p.a.rows; i += LINE_THREADS)
        p.a(i, j) = scaled(p.a(i, j), p.exponents[j] - p.exponents[i]);
}

template <class R>
struct Description {
    const int32_t *exponents, *partners;
    int n, first, end;
    R norm, *result;
};

template <class R>
__global__ void describe_kernel(Description<R> p)
{
    for (int i = thread_index(); i < p.n; i += LINE_THREADS)
        p.result[i] = i < p.first || i >= p.end ? R(p.partners[i] + 1) : scaled(R(1), p.exponents[i]);
    if (thread_index() == 0)
        p.result[p.n] = p.norm;
}

template <class T>
Arguments<T> arguments_for(const Balancing *b, Matrix a, Range active = {}, Range block = {})
{
    return {view<T>(a),
            elements<int32_t>(b->exponents),
            elements<int32_t>(b->has_changed),
            elements<Cross>(b->lines),
            int(active.first),
            int(active.end),
            int(block.first),
            int(block.end)};
}

} // namespace

void improve_exponents(Call *call, const Balancing *b, Matrix a, Range active, Range block)
{
    with_scalar(a.type, [&]<class T>(T) {
        const Arguments<T> p = arguments_for<T>(b, a, active, block);

        launch(call, outside_kernel<T>, block_for_each(block.end - block.first), p);
        launch(call, decide_kernel<T>, independent_blocks(1, WARP, WARP * sizeof(int32_t)), p);
    });
}

void apply_exponents(Call *call, const Balancing *b, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, apply_kernel<T>, block_for_each(a.cols), arguments_for<T>(b, a));
    });
}

void describe_balancing(Call *call, const Balancing *b, Range active, double norm, Matrix result)
{
    with_real(result.type, [&]<class R>(R) {
        launch(call, describe_kernel<R>, block_for_each(1),
               {elements<int32_t>(b->exponents), elements<int32_t>(b->partners), int(b->order.rows),
                int(active.first), int(active.end), R(norm), elements<R>(result)});
    });
}
