// Operations on single elements. A block takes runs of one column in turn.
#include <hoist/detail/block_qr.cuh>

#include "powers.cuh"

namespace
{

constexpr int THREADS = block_size(256), RUN = 8 * THREADS, BLOCKS_PER_MULTIPROCESSOR = MINIATURE ? 1 : 16;

template <class T>
struct Operands {
    View<T> a, other;
    Real<T> factor;
};

template <class T, class Visit>
DEVICE void each_element(const View<T> &a, Visit visit)
{
    const int64_t runs = (a.rows + RUN - 1) / RUN;
    for (int64_t run = block_index(); run < runs * a.cols; run += block_count()) {
        const int64_t j = run / runs, top = run % runs * RUN, end = smaller(top + RUN, a.rows);
#pragma unroll 4
        for (int64_t i = top + thread_index(); i < end; i += THREADS)
            visit(i, j);
    }
}

template <class T>
__global__ void scale_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) { p.a(i, j) = p.a(i, j) * p.factor; });
}

// The factor is an exponent.
template <class T>
__global__ void power_kernel(Operands<T> p)
{
    each_element(p.a,
                 [&](int64_t i, int64_t j) { p.a(i, j) = scaled_short_of_zero(p.a(i, j), int(p.factor)); });
}

template <class T>
struct Scaling {
    View<T> a;
    T factor;
};

template <class T>
__global__ void factor_kernel(Scaling<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) { p.a(i, j) = p.factor * p.a(i, j); });
}

template <class T>
__global__ void copy_upper_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) {
        if (i <= j)
            p.other(i, j) = p.a(i, j);
    });
}

template <class T>
__global__ void identity_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) {
        if (i <= j)
            p.a(i, j) = i == j ? p.factor : 0;
    });
}

template <class T>
__global__ void clear_lower_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) {
        if (i > j)
            p.a(i, j) = 0;
    });
}

// Magnitudes are ordered like their bits, and a maximum does not depend on the order of its terms.
template <class T>
__global__ void largest_kernel(Operands<T> p)
{
    double largest = 0;
    each_element(p.a, [&](int64_t i, int64_t j) {
        const double re = real(p.a(i, j)), im = imaginary(p.a(i, j));
        largest = larger(largest, IS_COMPLEX<T> ? std::hypot(re, im) : std::fabs(re));
    });
    largest = warp_largest(largest);
    if (lane_index() == 0)
        atomic_max(reinterpret_cast<uint64_t *>(p.other.data), bits_of(largest));
}

template <class T>
__global__ void exponent_kernel(Operands<T> p)
{
    uint32_t largest = 0;
    each_element(p.a, [&](int64_t i, int64_t j) { largest = larger(largest, biased_exponent(p.a(i, j))); });
    largest = warp_max(largest);
    if (lane_index() == 0)
        atomic_max(reinterpret_cast<uint32_t *>(p.other.data), largest);
}

// One more than the largest exponent among some elements of a line, or zero if they all are.
template <class Element>
DEVICE uint32_t line_exponent(int64_t first, int64_t end, int step, Element element)
{
    uint32_t largest = 0;
#pragma unroll 8
    for (int64_t i = first; i < end; i += step) {
        const auto x = element(i);
        largest = larger(largest, biased_exponent(x) + (size_of(x) > 0));
    }
    return largest;
}

// Each lane of the warp has a whole line's.
DEVICE void note_line_exponents(uint32_t own, void *result)
{
    const uint32_t most = warp_max(own), least = warp_max(own > 0 ? ~(own - 1) : 0);

    if (lane_index() == 0 && most > 0) {
        atomic_max(static_cast<uint32_t *>(result), most - 1);
        atomic_max(static_cast<uint32_t *>(result) + 1, least);
    }
}

// A warp takes a column.
template <class T>
__global__ void column_exponent_kernel(Operands<T> p)
{
    if (const int64_t j = block_index() * (THREADS / WARP) + warp_index(); j < p.a.cols)
        note_line_exponents(
            warp_max(line_exponent(lane_index(), p.a.rows, WARP, [&](int64_t i) { return p.a(i, j); })),
            p.other.data);
}

template <class T>
struct RowSurvey {
    View<T> a;
    uint32_t *earlier; // may be null
    void *result;
};

// A lane takes a row, and the warps share the columns. The barrier publishes their findings.
template <class T>
__global__ void row_exponent_kernel(RowSurvey<T> p)
{
    uint32_t *const found = reinterpret_cast<uint32_t *>(shared_memory());
    const int64_t i = int64_t(block_index()) * WARP + lane_index();

    found[thread_index()] = line_exponent(warp_index(), i < p.a.rows ? p.a.cols : 0, THREADS / WARP,
                                          [&](int64_t j) { return p.a(i, j); });
    sync_block();
    if (warp_index() > 0)
        return;

    uint32_t own = fold<THREADS / WARP>(found + lane_index(), WARP, Larger{});
    if (p.earlier && i < p.a.rows)
        own = p.earlier[i] = larger(own, p.earlier[i]);
    note_line_exponents(own, p.result);
}

// A warp takes a column or a row. Neighbouring warps share the sectors of their rows.
template <class T, bool ROWS>
__global__ void line_sum_kernel(Operands<T> p)
{
    const int64_t line = int64_t(block_index()) * (THREADS / WARP) + warp_index();
    double sum = 0;

    if (line >= (ROWS ? p.a.rows : p.a.cols))
        return;
#pragma unroll 4
    for (int64_t k = lane_index(); k < (ROWS ? p.a.cols : p.a.rows); k += WARP) {
        const T x = ROWS ? p.a(line, k) : p.a(k, line);
        sum += IS_COMPLEX<T> ? std::hypot(double(real(x)), double(imaginary(x))) : std::fabs(double(real(x)));
    }
    sum = warp_sum(sum);
    if (lane_index() == 0)
        atomic_max(reinterpret_cast<uint64_t *>(p.other.data), bits_of(sum));
}

template <class T>
__global__ void widen_kernel(Operands<T> p)
{
    const View<Real<T>> from = {reinterpret_cast<Real<T> *>(p.other.data), p.a.rows, p.a.cols, p.other.ld};
    each_element(p.a, [&](int64_t i, int64_t j) { p.a(i, j) = from(i, j); });
}

template <class T>
struct Pairs {
    View<T> v, w, vw, wv;
};

template <class T>
__global__ void pairs_kernel(Pairs<T> p)
{
    each_element(p.v, [&](int64_t i, int64_t j) {
        const T v = p.v(i, j), w = p.w(i, j);
        p.vw(i, j) = p.wv(i, p.v.cols + j) = v;
        p.wv(i, j) = p.vw(i, p.v.cols + j) = w;
    });
}

// A block takes a square through shared memory, and its barrier publishes that.
template <class T>
__global__ void mirror_kernel(View<T> a)
{
    const int64_t squares = (a.rows + WARP - 1) / WARP;
    const int64_t top = block_index() % squares * WARP, left = block_index() / squares * WARP;
    const View<T> square = {reinterpret_cast<T *>(shared_memory()), WARP, WARP, WARP + 1};
    const int lane = lane_index();

    if (top < left)
        return;
#pragma unroll
    for (int k = 0; k < WARP; k += THREADS / WARP)
        if (const int j = k + warp_index(); top + lane < a.rows && top + lane >= left + j)
            square(lane, j) = a(top + lane, left + j);
    sync_block();
#pragma unroll
    for (int k = 0; k < WARP; k += THREADS / WARP)
        if (const int i = k + warp_index(); top + i < a.rows && top + i >= left + lane)
            a(left + lane, top + i) =
                top + i == left + lane ? real(square(i, lane)) : conjugate(square(i, lane));
}

template <class T>
struct Transposing {
    View<T> from, to;
    Area area;
    Transposition manner;
};

// The same.
template <class T>
__global__ void transpose_kernel(Transposing<T> p)
{
    const int64_t squares = (p.from.rows + WARP - 1) / WARP;
    const int64_t top = block_index() % squares * WARP, left = block_index() / squares * WARP;
    const View<T> square = {reinterpret_cast<T *>(shared_memory()), WARP, WARP, WARP + 1};
    const auto moves = [&](int i, int j) {
        const int64_t below = top + i - (left + j);
        return top + i < p.from.rows && left + j < p.from.cols &&
               (p.area == EVERYWHERE || (p.area == BELOW_DIAGONAL ? below > 0 : below < 0));
    };

#pragma unroll
    for (int k = 0; k < WARP; k += THREADS / WARP)
        if (const int i = lane_index(), j = k + warp_index(); moves(i, j)) {
            square(i, j) = mirrored(p.from(top + i, left + j), p.manner == CONJUGATE);
            if (p.manner == LEAVE_ZEROS)
                p.from(top + i, left + j) = 0;
        }
    sync_block();
#pragma unroll
    for (int k = 0; k < WARP; k += THREADS / WARP)
        if (const int i = k + warp_index(), j = lane_index(); moves(i, j))
            p.to(left + j, top + i) = square(i, j);
}

// A block takes a square of the lower triangle and its image, and its barrier publishes both.
template <class T, bool AVERAGES>
__global__ void adjoint_kernel(View<T> a)
{
    const int64_t squares = (a.rows + WARP - 1) / WARP;
    const int64_t origins[] = {block_index() % squares * WARP, block_index() / squares * WARP};
    const View<T> staged = {reinterpret_cast<T *>(shared_memory()), WARP, 2 * WARP, WARP + 1};
    const int i = lane_index();
    const auto each_of_both = [&](auto visit) {
#pragma unroll
        for (int k = 0; k < 2 * WARP; k += THREADS / WARP) {
            const int which = k / WARP, j = k % WARP + warp_index();
            const int64_t row = origins[which] + i, column = origins[!which] + j;

            if (row < a.rows && column < a.rows)
                visit(a(row, column), staged(i, which * WARP + j), staged(j, !which * WARP + i));
        }
    };

    if (origins[0] < origins[1])
        return;
    each_of_both([](const T &element, T &own, const T &) { own = element; });
    sync_block();
    each_of_both([](T &element, const T &own, const T &image) {
        element = AVERAGES ? own * Real<T>(0.5) + conjugate(image) * Real<T>(0.5) : conjugate(image);
    });
}

// p.a is the first half of p.other.
template <class T, bool ROWS>
__global__ void reverse_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) {
        T &far = ROWS ? p.other(p.other.rows - 1 - i, j) : p.other(i, p.other.cols - 1 - j);
        const T near = p.a(i, j);
        p.a(i, j) = far;
        far = near;
    });
}

// Each element above the antidiagonal, or on it, trades places with its image. A real number gets no negative
// zero for an imaginary part.
template <class T>
__global__ void flip_kernel(Operands<T> p)
{
    each_element(p.a, [&](int64_t i, int64_t j) {
        if (i + j < p.a.rows) {
            T &far = p.a(p.a.rows - 1 - j, p.a.rows - 1 - i);
            const T near = p.a(i, j);
            p.a(i, j) = conjugate(far) + T(0);
            far = conjugate(near) + T(0);
        }
    });
}

template <class T>
struct Search {
    View<T> a;
    int64_t *index;
};

// One warp.
template <class T>
__global__ void find_zero_kernel(Search<T> p)
{
    const int order = int(p.a.cols),
              index = warp_first_zero(Strided<T>{p.a.data, order, order, 1, p.a.ld, false});
    if (lane_index() == 0)
        *p.index = index;
}

Grid grid_over(const Call *call, Matrix a)
{
    const int64_t most = int64_t(card(call)->multiprocessors) * BLOCKS_PER_MULTIPROCESSOR;
    return independent_blocks(smaller(divide_up(a.rows, RUN) * a.cols, most), THREADS);
}

template <class T>
void launch_over(Call *call, void (*kernel)(Operands<T>), Matrix a, Matrix other, Real<T> factor = 0)
{
    if (!is_empty(a))
        launch(call, kernel, grid_over(call, a), {view<T>(a), view<T>(other), factor});
}

template <class T>
void launch_over_squares(Call *call, void (*kernel)(View<T>), Matrix a, int staged)
{
    const int64_t squares = divide_up(a.rows, WARP);
    launch(call, kernel,
           independent_blocks(squares * squares, THREADS, sizeof(T) * staged * WARP * (WARP + 1)),
           view<T>(a));
}

} // namespace

void scale(Call *call, Matrix a, double factor)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, scale_kernel<T>, a, a, Real<T>(factor)); });
}

void scale_by_factor(Call *call, Matrix a, Factor factor)
{
    if (factor.im == 0) {
        scale(call, a, factor.re);
        return;
    }
    with_real(real_type(a.type), [&]<class R>(R) {
        launch(call, factor_kernel<Complex<R>>, grid_over(call, a),
               {view<Complex<R>>(a), {R(factor.re), R(factor.im)}});
    });
}

void scale_by_power(Call *call, Matrix a, int exponent)
{
    if (exponent != 0)
        with_scalar(a.type, [&]<class T>(T) { launch_over(call, power_kernel<T>, a, a, Real<T>(exponent)); });
}

void clear_lower(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, clear_lower_kernel<T>, a, a); });
}

void copy_upper(Call *call, Matrix from, Matrix to)
{
    with_scalar(from.type, [&]<class T>(T) { launch_over(call, copy_upper_kernel<T>, from, to); });
}

void set_upper_to_identity(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, identity_kernel<T>, a, a, 1); });
}

void clear_upper(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, identity_kernel<T>, a, a, 0); });
}

void raise_to_largest(Call *call, Matrix a, Matrix result)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, largest_kernel<T>, a, result); });
}

void raise_to_exponent(Call *call, Matrix a, Matrix result)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, exponent_kernel<T>, a, result); });
}

void raise_to_column_exponents(Call *call, Matrix a, Matrix result)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, column_exponent_kernel<T>,
               independent_blocks(divide_up(a.cols, THREADS / WARP), THREADS),
               {view<T>(a), view<T>(result), 0});
    });
}

void raise_to_row_exponents(Call *call, Matrix a, Matrix earlier, Matrix result)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, row_exponent_kernel<T>,
               independent_blocks(divide_up(a.rows, WARP), THREADS, THREADS * sizeof(uint32_t)),
               {view<T>(a), reinterpret_cast<uint32_t *>(earlier.data), result.data});
    });
}

void raise_to_line_sums(Call *call, Matrix a, bool of_rows, Matrix result)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, of_rows ? line_sum_kernel<T, true> : line_sum_kernel<T, false>,
               independent_blocks(divide_up(of_rows ? a.rows : a.cols, THREADS / WARP), THREADS),
               {view<T>(a), view<T>(result), 0});
    });
}

void widen(Call *call, Matrix from, Matrix to)
{
    with_scalar(to.type, [&]<class T>(T) { launch_over(call, widen_kernel<T>, to, from); });
}

void append_pairs(Call *call, Matrix v, Matrix w, Matrix vw, Matrix wv)
{
    with_scalar(v.type, [&]<class T>(T) {
        launch(call, pairs_kernel<T>, grid_over(call, v), {view<T>(v), view<T>(w), view<T>(vw), view<T>(wv)});
    });
}

void transpose(Call *call, Matrix from, Matrix to, Area area, Transposition manner)
{
    const int64_t squares = divide_up(from.rows, WARP) * divide_up(from.cols, WARP);

    with_scalar(from.type, [&]<class T>(T) {
        if (squares > 0)
            launch(call, transpose_kernel<T>,
                   independent_blocks(squares, THREADS, sizeof(T) * WARP * (WARP + 1)),
                   {view<T>(from), view<T>(to), area, manner});
    });
}

void mirror_lower(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over_squares(call, mirror_kernel<T>, a, 1); });
}

void take_adjoint(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over_squares(call, adjoint_kernel<T, false>, a, 2); });
}

void average_with_adjoint(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over_squares(call, adjoint_kernel<T, true>, a, 2); });
}

void reverse_rows(Call *call, Matrix a)
{
    with_scalar(a.type,
                [&]<class T>(T) { launch_over(call, reverse_kernel<T, true>, rows(a, 0, a.rows / 2), a); });
}

void reverse_columns(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch_over(call, reverse_kernel<T, false>, columns(a, 0, a.cols / 2), a);
    });
}

void flip(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch_over(call, flip_kernel<T>, a, a); });
}

void find_zero_on_diagonal(Call *call, Matrix a, Matrix index)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, find_zero_kernel<T>, independent_blocks(1, WARP),
               {view<T>(a), elements<int64_t>(index)});
    });
}
