// Views, launches and sums, as every kernel uses them.
#pragma once

#include <cstddef>

#include "primitives.cuh"

constexpr int block_size(int threads)
{
    return MINIATURE ? 2 * WARP : threads;
}

template <class T>
struct View {
    T *data;
    int64_t rows, cols, ld;

    DEVICE T &operator()(int64_t i, int64_t j) const
    {
        return data[i + j * ld];
    }

    // Element (i, j) of the Hermitian or symmetric matrix whose lower triangle this is.
    DEVICE T symmetric(int64_t i, int64_t j, bool hermitian) const
    {
        const T element = (*this)(larger(i, j), smaller(i, j));
        return hermitian && i == j ? real(element) : mirrored(element, hermitian && i < j);
    }
};

template <class T>
T *elements(Matrix a)
{
    return reinterpret_cast<T *>(a.data);
}

template <class T>
View<T> view(Matrix a)
{
    return {elements<T>(a), a.rows, a.cols, a.ld};
}

// These call body with a value of the scalar type that the tag names.
template <class Body>
auto with_scalar(Type type, Body body)
{
    if (type == REAL32)
        return body(float{});
    if (type == REAL64)
        return body(double{});
    return type == COMPLEX64 ? body(Complex<float>{}) : body(Complex<double>{});
}

template <class Body>
auto with_real(Type type, Body body)
{
    return type == REAL32 ? body(float{}) : body(double{});
}

template <class Arguments>
void launch(Call *call, void (*kernel)(Arguments), Grid grid, const Arguments &arguments)
{
    if (grid.cooperative && !failed(call))
        reserve_multiprocessors(call, grid.blocks);
    if (!failed(call))
        check(call, start_kernel(stream_of(call), kernel, grid, arguments));
}

inline Grid independent_blocks(int64_t blocks, int threads, size_t shared_bytes = 0)
{
    return {int(blocks), threads, shared_bytes, false};
}

// The kernel's launch bounds must allow one block on a multiprocessor, and there must be no more blocks than
// tuning's multiprocessors.
inline Grid cooperating_blocks(int64_t blocks, int threads, size_t shared_bytes)
{
    return {int(blocks), threads, shared_bytes, true};
}

// Lays arrays out in memory. On the host it may have none, and then only measures.
struct Layout {
    char *memory;
    size_t bytes;

    template <class T>
    ANYWHERE T *take(int count)
    {
        const size_t start = (bytes + alignof(T) - 1) / alignof(T) * alignof(T);
        bytes = start + sizeof(T) * size_t(count);
#if defined(__CUDA_ARCH__)
        return reinterpret_cast<T *>(memory + start);
#else
        return memory ? reinterpret_cast<T *>(memory + start) : nullptr;
#endif
    }
};

// The shared memory that Shared's constructor takes, given these sizes.
template <class Shared, class... Sizes>
size_t bytes_for(Sizes... sizes)
{
    Layout layout{};
    static_cast<void>(Shared(layout, sizes...));
    return layout.bytes;
}

template <class Shared, class... Sizes>
DEVICE Shared carve_shared(Sizes... sizes)
{
    Layout layout{shared_memory(), 0};
    return Shared(layout, sizes...);
}

struct Add {
    template <class T>
    DEVICE T operator()(T a, T b) const
    {
        return a + b;
    }
};

// Of magnitudes.
struct Larger {
    template <class T>
    DEVICE T operator()(T a, T b) const
    {
        return larger(real(a), real(b));
    }
};

// Combines N values that lie step apart, as a balanced tree.
template <int N, class T, class Combine = Add>
DEVICE T fold(const T *values, int step = 1, Combine combine = {})
{
    if constexpr (N == 1)
        return *values;
    else
        return combine(fold<N / 2>(values, step, combine),
                       fold<N - N / 2>(values + N / 2 * step, step, combine));
}

// Sums N values at once over groups of LANES neighbouring lanes. A lane gets its group's total of value
// number lane % N. Each round halves the values that a lane carries, so this takes about N shuffles, not N
// log LANES.
template <int LANES, int N, class T>
DEVICE T transposed_sum(const T (&values)[N])
{
    T carried[N];
#pragma unroll
    for (int i = 0; i < N; i++)
        carried[i] = values[i];
#pragma unroll
    for (int half = N / 2; half > 0; half /= 2) {
        const bool upper = lane_index() & half;
#pragma unroll
        for (int i = 0; i < half; i++) {
            const T low = carried[i], high = carried[i + half];
            carried[i] = (upper ? high : low) + shuffle_xor(upper ? low : high, half);
        }
    }
#pragma unroll
    for (int mask = N; mask < LANES; mask *= 2)
        carried[0] += shuffle_xor(carried[0], mask);
    return carried[0];
}

template <class R>
DEVICE R warp_largest(R value)
{
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        value = larger(value, shuffle_xor(value, mask));
    return value;
}

// Every thread gets the total. slots has one element for each warp, and is free again after the next barrier.
template <int WARPS, class T>
DEVICE T block_sum(T value, T *slots)
{
    value = warp_sum(value);
    if (lane_index() == 0)
        slots[warp_index()] = value;
    sync_block();
    return fold<WARPS>(slots);
}

// For a number whose squared norm is safe as it is.
template <class T>
DEVICE T quick_inverse(T x)
{
    if constexpr (IS_COMPLEX<T>)
        return conjugate(x) * reciprocal(real_dot(x, x));
    else
        return reciprocal(x);
}

// In few instructions, from a squared norm, alpha included, that is safe as it is.
template <class T>
DEVICE Reflector<T> quick_reflector(T alpha, Real<T> total)
{
    const Real<T> inverse = -std::copysign(inverse_root(total), real(alpha)), beta = total * inverse;
    const T gap = alpha - beta;
    return {beta, -gap * inverse, quick_inverse(gap)};
}
