// Elementary reflectors of columns of any finite scale. A column is multiplied by a power of two, which is
// exact, before its squares and products are summed.
#pragma once

#include "scalar.cuh"

namespace hoist::detail
{

// With this headroom a column's norm is about 1 at most, so its product with another cannot overflow unless
// the other's norm does.
inline int headroom_for(int64_t rows)
{
    int headroom = 0;
    while (int64_t(1) << 2 * headroom < rows)
        headroom++;
    return headroom;
}

// With H = I - tau v v^H, H^H takes (alpha, x) to (beta, 0), and v = (1, scale 2^-exponent x).
template <class T>
struct Reflector {
    Real<T> beta;
    T tau, scale;
};

// squares is the squared norm of 2^-exponent x. It is zero only if x is.
template <class T>
HOIST_DEVICE Reflector<T> make_reflector(T alpha, Real<T> squares, int exponent)
{
    using R = Real<T>;
    if (squares == 0 && imaginary(alpha) == 0)
        return {real(alpha), 0, 0};

    // Everything is measured in units of the larger of alpha and x.
    const int unit = larger(exponent, exponent_above<T>(biased_exponent(alpha), 0));
    const R inverse = power_of_two<T>(-unit), ratio = power_of_two<T>(exponent) * inverse;
    const T head = alpha * inverse;
    const R beta = -std::copysign(std::sqrt(real_dot(head, head) + squares * ratio * ratio), real(alpha));
    const T gap = head - beta;
    return {beta * power_of_two<T>(unit), from_parts<T>(-real(gap) / beta, -imaginary(gap) / beta),
            quotient(T(ratio), gap)};
}

} // namespace hoist::detail
