// Bischof's incremental estimate of the condition, in one block. For each end of the spectrum there is a unit
// vector x with |x^H R| for an estimate. A further column (w; gamma) extends it to (s x; c), with a singular
// vector (s; c) of
//
//     ( estimate  x^H w )
//     (    0      gamma )
//
// A thread keeps to its own elements of x. The barriers publish the warps' sums.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

template <class T>
struct Arguments {
    View<T> r, x;
    double rcond;
    int64_t *rank;
};

template <class T>
DEVICE double magnitude(T x)
{
    return IS_COMPLEX<T> ? std::hypot(double(real(x)), double(imaginary(x))) : std::fabs(double(real(x)));
}

// With the phase of x.
template <class T>
DEVICE T turned(double size, T x)
{
    if constexpr (!IS_COMPLEX<T>)
        return T(x < 0 ? -size : size);

    const double own = magnitude(x);
    return own > 0 ? from_parts<T>(Real<T>(real(x) / own * size), Real<T>(imaginary(x) / own * size))
                   : T(Real<T>(size));
}

template <class T>
struct Extension {
    double estimate;
    T s, c;
};

template <class T>
DEVICE Extension<T> extend(double estimate, T alpha, T gamma, bool is_largest)
{
    const double unit = larger(estimate, larger(magnitude(alpha), magnitude(gamma)));
    if (unit == 0)
        return {0, 1, 0};

    const double e = estimate / unit, a = magnitude(alpha) / unit, g = magnitude(gamma) / unit;
    const double largest = (std::hypot(e + g, a) + std::hypot(e - g, a)) / 2;
    const double excess = (e - g) * (e + g) + a * a, coupling = 2 * a * g;
    const double tangent = coupling > 0 ? coupling / (std::fabs(excess) + std::hypot(excess, coupling)) : 0;
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const double first = excess >= 0 ? cosine : tangent * cosine,
                 second = excess >= 0 ? tangent * cosine : cosine;
    const double smallest = smaller(estimate, magnitude(gamma)) * (larger(e, g) / largest);

    return {is_largest ? largest * unit : smallest, turned(is_largest ? first : -second, alpha),
            turned(is_largest ? second : first, gamma)};
}

template <class T>
__global__ void __launch_bounds__(THREADS) estimate_kernel(Arguments<T> p)
{
    constexpr int LINE = 128 / sizeof(T), AHEAD = 2;
    T *const slots = reinterpret_cast<T *>(shared_memory());
    const double first = magnitude(p.r(0, 0));
    Extension<T> ends[2] = {{first, 0, 1}, {first, 0, 1}};
    int64_t rank = first > 0;

    for (; rank > 0 && rank < p.x.rows; rank++) {
        const T gamma = p.r(rank, rank);
        T sums[2] = {};

        for (int64_t i = thread_index() * LINE; i < rank && rank + AHEAD < p.x.rows; i += THREADS * LINE)
            prefetch(&p.r(i, rank + AHEAD));
        for (int64_t i = thread_index(); i < rank; i += THREADS) {
#pragma unroll
            for (int k = 0; k < 2; k++) {
                const T x = p.x(i, k) = i < rank - 1 ? ends[k].s * p.x(i, k) : ends[k].c;
                add_product(sums[k], conjugate(x), p.r(i, rank));
            }
        }
#pragma unroll
        for (int k = 0; k < 2; k++)
            sums[k] = block_sum<WARPS>(sums[k], slots + k * WARPS);

        // Neighbouring lanes take an end each.
        const bool is_odd = lane_index() % 2;
        const Extension<T> own =
            extend(is_odd ? ends[1].estimate : ends[0].estimate, is_odd ? sums[1] : sums[0], gamma, is_odd);
#pragma unroll
        for (int k = 0; k < 2; k++)
            ends[k] = {shuffle(own.estimate, k), shuffle(own.s, k), shuffle(own.c, k)};
        if (!(ends[1].estimate * p.rcond <= ends[0].estimate))
            break;
    }
    if (thread_index() == 0)
        *p.rank = rank;
}

} // namespace

void estimate_rank(Call *call, Matrix r, double rcond, Matrix work, Matrix rank)
{
    with_scalar(r.type, [&]<class T>(T) {
        launch(call, estimate_kernel<T>, independent_blocks(1, THREADS, 2 * WARPS * sizeof(T)),
               {view<T>(r), view<T>(work), rcond, elements<int64_t>(rank)});
    });
}
