// Elementary reflectors of columns of any finite scale. A column is multiplied by a power of two, which is
// exact, before its squares and products are summed.
#pragma once

#include "common.cuh"

template <class T>
struct Format;

template <>
struct Format<double> {
    static constexpr int FRACTION_BITS = 52, BIAS = 1023;
    // A sum between these has neither overflowed nor lost anything to underflow.
    static constexpr double SAFE_LEAST = 0x1p-900, SAFE_MOST = 0x1p1000;
};

template <class T>
DEVICE uint32_t biased_exponent(T value)
{
    return uint32_t(bits_of(value) >> Format<T>::FRACTION_BITS) & (2 * Format<T>::BIAS + 1);
}

// For an exponent whose power and inverse are both normal numbers.
template <class T>
DEVICE T power_of_two(int exponent)
{
    T power;
    set_bits(power, uint64_t(exponent + Format<T>::BIAS) << Format<T>::FRACTION_BITS);
    return power;
}

// An e for which |value| 2^-e is below 2^-headroom, as far as power_of_two allows.
template <class T>
DEVICE int exponent_above(uint32_t biased, int headroom)
{
    return smaller(int(biased) - Format<T>::BIAS + 1 + headroom, Format<T>::BIAS - 1);
}

// With this headroom a column's norm is at most 1, so its product with another cannot overflow unless the
// other's norm does.
inline int headroom_for(int64_t rows)
{
    int headroom = 0;
    while (int64_t(1) << 2 * headroom < rows)
        headroom++;
    return headroom;
}

// H = I - tau v v^H takes (alpha, x) to (beta, 0), and v = (1, scale 2^-exponent x).
template <class T>
struct Reflector {
    T beta, tau, scale;
};

// squares is the squared norm of 2^-exponent x. It is zero only if x is.
template <class T>
DEVICE Reflector<T> make_reflector(T alpha, T squares, int exponent)
{
    if (squares == 0)
        return {alpha, 0, 0};

    // Everything is measured in units of the larger of alpha and x.
    const int unit = larger(exponent, exponent_above<T>(biased_exponent(alpha), 0));
    const T inverse = power_of_two<T>(-unit), ratio = power_of_two<T>(exponent) * inverse;
    const T head = fabs(alpha) * inverse, norm = sqrt(head * head + squares * ratio * ratio);
    return {-copysign(norm * power_of_two<T>(unit), alpha), (head + norm) / norm,
            copysign(ratio / (head + norm), alpha)};
}
