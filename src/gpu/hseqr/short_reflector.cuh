// Hermitian reflectors of order 2 or 3, H = I - tau v v^H with v = (1, v1, v2).
#pragma once

#include "gpu/kernels/powers.cuh"

template <class T>
struct ShortReflector {
    T v1, v2;
    Real<T> tau;

    // x := H x
    DEVICE void apply(T &x0, T &x1, T &x2) const
    {
        T sum = x0;

        add_product(sum, conjugate(v1), x1);
        add_product(sum, conjugate(v2), x2);
        sum = sum * tau;
        x0 -= sum;
        add_product(x1, -v1, sum);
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

// The one that clears x1 and x2, at any scale. x0 becomes what is left. A column of Z meets thousands of
// them, so tau is made from the v that is applied.
template <class T>
DEVICE ShortReflector<T> reflector_onto(T &x0, T x1, T x2)
{
    using R = Real<T>;
    // Beside such a total, a head whose square is denormal is below rounding.
    constexpr R LEAST_TOTAL = LEAST_NORMAL<T> / ULP<T> / ULP<T>;
    const auto squares = [&] { return real_dot(x0, x0) + (real_dot(x1, x1) + real_dot(x2, x2)); };
    R total = squares(), unit = 1;

    if (x1 == T(0) && x2 == T(0))
        return {0, 0, 0};
    if (!(total >= LEAST_TOTAL && total <= Format<R>::SAFE_MOST)) {
        const int exponent = exponent_above<T>(
            larger(biased_exponent(x0), larger(biased_exponent(x1), biased_exponent(x2))), 0);
        const R factor = power_of_two<T>(-exponent);

        x0 = x0 * factor, x1 = x1 * factor, x2 = x2 * factor;
        total = squares();
        unit = power_of_two<T>(exponent);
    }
    const R norm = total * inverse_root(total);
    T away, inverse;
    if constexpr (IS_COMPLEX<T>) {
        const R head = real_dot(x0, x0);
        away = head >= LEAST_NORMAL<T> ? x0 * inverse_root(head) * norm : T(norm);
        inverse = conjugate(x0 + away) * reciprocal(real_dot(x0 + away, x0 + away));
    } else {
        away = std::copysign(norm, x0);
        inverse = reciprocal(x0 + away);
    }
    const T v1 = x1 * inverse, v2 = x2 * inverse;
    x0 = -away * unit;
    return {v1, v2, 2 * reciprocal(1 + (real_dot(v1, v1) + real_dot(v2, v2)))};
}

// For the direction alone.
template <class T>
DEVICE ShortReflector<T> reflector_along(T x0, T x1, T x2 = 0)
{
    return reflector_onto(x0, x1, x2);
}
