// Hermitian reflectors of order 2 or 3, H = I - tau v v^H with v = (1, v1, v2).
#pragma once

#include "gpu/kernels/powers.cuh"

template <class T>
struct ShortReflector {
    T v1, v2;
    Real<T> tau;

    // x := H x. With order 2, v2 is zero and x2 is left out.
    template <int ORDER = 3>
    DEVICE void apply(T &x0, T &x1, T &x2) const
    {
        T sum = x0;

        add_product(sum, conjugate(v1), x1);
        if constexpr (ORDER > 2)
            add_product(sum, conjugate(v2), x2);
        sum = sum * tau;
        x0 -= sum;
        add_product(x1, -v1, sum);
        if constexpr (ORDER > 2)
            add_product(x2, -v2, sum);
    }

    DEVICE void apply(T *x, int step, int order) const
    {
        T x0 = x[0], x1 = x[step], x2 = order > 2 ? x[2 * step] : T(0);

        apply(x0, x1, x2);
        x[0] = x0;
        x[step] = x1;
        if (order > 2)
            x[2 * step] = x2;
    }

    // Applied to a row, this one multiplies it by H from the right.
    DEVICE ShortReflector for_rows() const
    {
        return {conjugate(v1), conjugate(v2), tau};
    }
};

// For a total of the three squares that has lost no digits.
template <class T>
DEVICE ShortReflector<T> reflector_in_range(T &x0, T x1, T x2, Real<T> total)
{
    using R = Real<T>;
    const R inverse_norm = inverse_root(total), norm = total * inverse_norm;
    R modulus;
    T away, inverse;
    if constexpr (IS_COMPLEX<T>) {
        const R head = real_dot(x0, x0), factor = inverse_root(larger(head, LEAST_NORMAL<T>));
        modulus = head * factor;
        away = head >= LEAST_NORMAL<T> ? x0 * factor * norm : T(norm);
        inverse = conjugate(x0 + away) * reciprocal(real_dot(x0 + away, x0 + away));
    } else {
        modulus = std::fabs(x0);
        away = std::copysign(norm, x0);
        inverse = reciprocal(x0 + away);
    }
    // A column of Z meets thousands of them, so tau is fitted to the v that is applied, by one of Newton's
    // steps for 2 / v^H v.
    const T v1 = x1 * inverse, v2 = x2 * inverse;
    const R tau = 1 + modulus * inverse_norm;
    x0 = -away;
    return {v1, v2, tau + tau * ((1 - tau / 2) - tau / 2 * (real_dot(v1, v1) + real_dot(v2, v2)))};
}

// The one that clears x1 and x2, at any scale. x0 becomes what is left. The usual case does not wait for the
// test.
template <class T>
DEVICE ShortReflector<T> reflector_onto(T &x0, T x1, T x2)
{
    using R = Real<T>;
    // Beside such a total, a head whose square is denormal is below rounding.
    constexpr R LEAST_TOTAL = LEAST_NORMAL<T> / ULP<T> / ULP<T>;
    const auto squares = [](T a, T b, T c) { return real_dot(a, a) + (real_dot(b, b) + real_dot(c, c)); };
    const R total = squares(x0, x1, x2);
    const bool is_clear = x1 == T(0) && x2 == T(0);
    const T head = x0;
    ShortReflector<T> r = reflector_in_range(x0, x1, x2, total);

    if (is_clear || !(total >= LEAST_TOTAL && total <= Format<R>::SAFE_MOST)) [[unlikely]] {
        const int exponent = exponent_above<T>(
            larger(biased_exponent(head), larger(biased_exponent(x1), biased_exponent(x2))), 0);
        const R factor = power_of_two<T>(-exponent);

        x0 = head * factor, x1 = x1 * factor, x2 = x2 * factor;
        r = is_clear ? ShortReflector<T>{} : reflector_in_range(x0, x1, x2, squares(x0, x1, x2));
        x0 = is_clear ? head : x0 * power_of_two<T>(exponent);
    }
    return r;
}

// For the direction alone.
template <class T>
DEVICE ShortReflector<T> reflector_along(T x0, T x1, T x2 = 0)
{
    return reflector_onto(x0, x1, x2);
}
