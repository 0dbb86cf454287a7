// Exact scaling by powers of two of any size.
#pragma once

#include <limits>

#include "common.cuh"

// The spacing of the numbers above 1, the least normal number, and the least of all.
template <class T>
constexpr Real<T> ULP = std::numeric_limits<Real<T>>::epsilon();
template <class T>
constexpr Real<T> LEAST_NORMAL = std::numeric_limits<Real<T>>::min();
template <class T>
constexpr Real<T> LEAST_POSITIVE = std::numeric_limits<Real<T>>::denorm_min();

// Of the larger part. Denormal numbers all have one, and that of zero is far below it.
template <class T>
DEVICE int exponent_of(T x)
{
    constexpr int BIAS = Format<Real<T>>::BIAS;
    return largest_part(x) == 0 ? -4 * BIAS : int(biased_exponent(x)) - BIAS;
}

// x 2^exponent
template <class T>
DEVICE T scaled(T x, int exponent)
{
    return from_parts<T>(std::ldexp(real(x), exponent), std::ldexp(imaginary(x), exponent));
}

// The same, but only zero gives zero. Zeros and signs are the structure of a real Schur form.
template <class T>
DEVICE T scaled_short_of_zero(T x, int exponent)
{
    const T result = scaled(x, exponent);
    return result == T(0) && !(x == T(0)) ? T(std::copysign(LEAST_POSITIVE<T>, real(x))) : result;
}
