// The eigenvalues and the Schur form of a matrix [a b; c d], at any scale.
#pragma once

#include "short_reflector.cuh"

template <class T>
struct OrderTwo {
    T a, b, c, d;

    template <class Square>
    DEVICE static OrderTwo at(const Square &h, int i)
    {
        return {h(i, i), h(i, i + 1), h(i + 1, i), h(i + 1, i + 1)};
    }

    template <class Square>
    DEVICE void store(const Square &h, int i) const
    {
        h(i, i) = a, h(i, i + 1) = b, h(i + 1, i) = c, h(i + 1, i + 1) = d;
    }
};

// Either one, of a number that is far from overflow.
template <class T>
DEVICE T square_root(T x)
{
    if constexpr (IS_COMPLEX<T>) {
        const Real<T> large = std::sqrt((std::hypot(x.re, x.im) + std::fabs(x.re)) / 2);
        const Real<T> small = large == 0 ? 0 : x.im / (2 * large);
        return x.re >= 0 ? T(large, small) : T(small, large);
    } else {
        return std::sqrt(x);
    }
}

// With p = (a - d) / 2 and z = p +- sqrt(p^2 + b c), whichever is larger, the eigenvalues are a + b c / z and
// d - b c / z, and the first has the vector (z, c).
template <class T>
struct Roots {
    T p, z = 0, gain = 0;
    T discriminant; // over 4^exponent
    int exponent;

    DEVICE explicit Roots(OrderTwo<T> m) : p(m.a * Real<T>(0.5) - m.d * Real<T>(0.5))
    {
        const int of_b = exponent_of(m.b), of_c = exponent_of(m.c);
        const T product = scaled(m.b, -of_b) * scaled(m.c, -of_c);

        exponent = larger(exponent_of(p), (of_b + of_c) / 2);
        const T q = scaled(p, -exponent);
        discriminant = q * q + scaled(product, of_b + of_c - 2 * exponent);
        if (are_a_pair())
            return;
        const T root = square_root(discriminant), sum = real_dot(q, root) >= 0 ? q + root : q - root;
        z = scaled(sum, exponent);
        if (!(sum == T(0)))
            gain = scaled(quotient(product, sum), of_b + of_c - exponent);
    }

    DEVICE bool are_a_pair() const
    {
        return !IS_COMPLEX<T> && real(discriminant) < 0;
    }
};

// The one that is nearer to d, or of a pair the one above the real axis.
template <class T>
DEVICE Complex<Real<T>> last_eigenvalue(OrderTwo<T> m)
{
    const Roots<T> r(m);

    if (r.are_a_pair())
        return {real(m.d + r.p), scaled(std::sqrt(-real(r.discriminant)), r.exponent)};
    return {real(m.d - r.gain), imaginary(m.d - r.gain)};
}

// A rotation by t keeps b - c, and turns (b + c, a - d) by 2 t. So it can make a = d. The smaller of b and c
// then follows from the discriminant, which is their product. The reflector negates both.
template <class R>
DEVICE ShortReflector<R> standardize_pair(OrderTwo<R> &m, const Roots<R> &r)
{
    const bool b_leads = std::fabs(m.b) >= std::fabs(m.c);
    const R sign = std::copysign(R(1), b_leads ? m.b : m.c), length = std::hypot(m.b + m.c, 2 * r.p);
    const ShortReflector<R> h = reflector_along(length + std::fabs(m.b + m.c), -2 * sign * r.p);
    const R large = -sign * (length + std::fabs(m.b - m.c)) / 2;
    const R small = scaled_short_of_zero(r.discriminant / scaled(large, -exponent_of(large)),
                                         2 * r.exponent - exponent_of(large));

    m.a = m.d = m.d + r.p;
    if (r.p != 0)
        m.b = b_leads ? large : small, m.c = b_leads ? small : large;
    return h;
}

// m := H m H, which is triangular or a standard pair.
template <class T>
DEVICE ShortReflector<T> standardize(OrderTwo<T> &m)
{
    if (m.c == T(0))
        return {0, 0, 0};

    const Roots<T> r(m);
    if constexpr (!IS_COMPLEX<T>)
        if (r.are_a_pair())
            return standardize_pair(m, r);

    // A multiple of the identity does not add to the element above the diagonal.
    const ShortReflector<T> h = reflector_along(r.z, m.c);
    T first[] = {m.a - m.d, m.c}, second[] = {m.b, 0};
    h.apply(first, 1, 2);
    h.apply(second, 1, 2);
    T row[] = {first[0], second[0]};
    h.for_rows().apply(row, 1, 2);
    m = {m.a + r.gain, row[1], 0, m.d - r.gain};
    return h;
}
