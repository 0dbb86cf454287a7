// The four scalar types, and the functions that let one kernel serve them all. Complex arithmetic is the
// plain kind, which recovers nothing from NaNs.
#pragma once

#include <cmath>
#include <hoist/detail/warp.cuh>

namespace hoist::detail
{

template <class T>
HOIST_ANYWHERE constexpr T smaller(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
HOIST_ANYWHERE constexpr T larger(T a, T b)
{
    return b > a ? b : a;
}

template <class R>
struct alignas(2 * sizeof(R)) Complex {
    R re, im;

    Complex() = default;
    HOIST_ANYWHERE constexpr Complex(R real_part, R imaginary_part = 0) : re(real_part), im(imaginary_part) {}

    friend HOIST_DEVICE Complex operator-(Complex a)
    {
        return {-a.re, -a.im};
    }
    friend HOIST_DEVICE Complex operator+(Complex a, Complex b)
    {
        return {a.re + b.re, a.im + b.im};
    }
    friend HOIST_DEVICE Complex operator-(Complex a, Complex b)
    {
        return {a.re - b.re, a.im - b.im};
    }
    friend HOIST_DEVICE Complex operator*(Complex a, Complex b)
    {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    friend HOIST_DEVICE Complex operator*(Complex a, R b)
    {
        return {a.re * b, a.im * b};
    }
    friend HOIST_DEVICE bool operator==(Complex a, Complex b)
    {
        return a.re == b.re && a.im == b.im;
    }
    HOIST_DEVICE void operator+=(Complex b)
    {
        *this = *this + b;
    }
    HOIST_DEVICE void operator-=(Complex b)
    {
        *this = *this - b;
    }
};

template <class T>
struct Traits {
    using Real = T;
};

template <class R>
struct Traits<Complex<R>> {
    using Real = R;
};

template <class T>
using Real = typename Traits<T>::Real;

template <class T>
constexpr bool IS_COMPLEX = sizeof(T) != sizeof(Real<T>);

template <class T>
HOIST_DEVICE Real<T> real(T a)
{
    if constexpr (IS_COMPLEX<T>)
        return a.re;
    else
        return a;
}

template <class T>
HOIST_DEVICE Real<T> imaginary([[maybe_unused]] T a)
{
    if constexpr (IS_COMPLEX<T>)
        return a.im;
    else
        return 0;
}

// A real type drops the second part.
template <class T>
HOIST_DEVICE T from_parts(Real<T> re, [[maybe_unused]] Real<T> im)
{
    if constexpr (IS_COMPLEX<T>)
        return {re, im};
    else
        return re;
}

template <class T>
HOIST_DEVICE T conjugate(T a)
{
    return from_parts<T>(real(a), -imaginary(a));
}

// The element across the diagonal, in a Hermitian or a symmetric matrix.
template <class T>
HOIST_DEVICE T mirrored(T a, bool hermitian)
{
    return hermitian ? conjugate(a) : a;
}

// |re| + |im|, by which LAPACK chooses pivots.
template <class T>
HOIST_DEVICE Real<T> size_of(T a)
{
    return IS_COMPLEX<T> ? std::fabs(real(a)) + std::fabs(imaginary(a)) : std::fabs(real(a));
}

template <class T>
HOIST_DEVICE Real<T> largest_part(T a)
{
    return IS_COMPLEX<T> ? larger(std::fabs(real(a)), std::fabs(imaginary(a))) : std::fabs(real(a));
}

// Re(conj(a) b)
template <class T>
HOIST_DEVICE Real<T> real_dot(T a, T b)
{
    return IS_COMPLEX<T> ? real(a) * real(b) + imaginary(a) * imaginary(b) : real(a) * real(b);
}

// sum := sum + a b, as four multiply-adds where the operators would take six instructions.
template <class T>
HOIST_DEVICE void add_product(T &sum, T a, T b)
{
    if constexpr (IS_COMPLEX<T>)
        sum = {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
    else
        sum += a * b;
}

template <class R>
struct Format;

// A sum between SAFE_LEAST and SAFE_MOST has neither overflowed nor lost anything to underflow.

template <>
struct Format<float> {
    static constexpr int FRACTION_BITS = 23, BIAS = 127;
    static constexpr float SAFE_LEAST = 0x1p-90F, SAFE_MOST = 0x1p120F;
};

template <>
struct Format<double> {
    static constexpr int FRACTION_BITS = 52, BIAS = 1023;
    static constexpr double SAFE_LEAST = 0x1p-900, SAFE_MOST = 0x1p1000;
};

// Of the larger part.
template <class T>
HOIST_DEVICE uint32_t biased_exponent(T value)
{
    using F = Format<Real<T>>;
    if constexpr (IS_COMPLEX<T>)
        return larger(biased_exponent(value.re), biased_exponent(value.im));
    else
        return uint32_t(bits_of(value) >> F::FRACTION_BITS) & (2 * F::BIAS + 1);
}

// For an exponent whose power and inverse are both normal numbers.
template <class T>
HOIST_DEVICE Real<T> power_of_two(int exponent)
{
    using F = Format<Real<T>>;
    return from_bits<Real<T>>(Bits<Real<T>>(exponent + F::BIAS) << F::FRACTION_BITS);
}

// An e for which |value| 2^-e is below 2^-headroom, as far as power_of_two allows.
template <class T>
HOIST_DEVICE int exponent_above(uint32_t biased, int headroom)
{
    using F = Format<Real<T>>;
    return smaller(int(biased) - F::BIAS + 1 + headroom, F::BIAS - 1);
}

// Divides by multiplications. It is right at any scale of b, even where 1 / b would overflow.
template <class T>
struct Divisor {
    Real<T> factor;
    T inverse;

    Divisor() = default;
    HOIST_DEVICE explicit Divisor(T b) : factor(power_of_two<T>(-exponent_above<T>(biased_exponent(b), 0)))
    {
        const T scaled = b * factor;
        if constexpr (IS_COMPLEX<T>)
            inverse = conjugate(scaled) * reciprocal(real_dot(scaled, scaled));
        else
            inverse = reciprocal(scaled);
    }

    template <class U>
    HOIST_DEVICE U operator()(U a) const
    {
        return (a * factor) * inverse;
    }
};

template <class T>
HOIST_DEVICE T quotient(T a, T b)
{
    if constexpr (IS_COMPLEX<T>)
        return Divisor<T>(b)(a);
    else
        return a / b;
}

} // namespace hoist::detail
