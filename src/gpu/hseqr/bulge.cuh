// The steps of Francis's iteration with two shifts, for real and complex matrices alike.
#pragma once

#include "window.cuh"

// For a real matrix they are both real, or conjugates.
template <class T>
struct Shifts {
    Complex<Real<T>> one, other;
};

// Around the diagonal, at the distance of the subdiagonal's size. They break the symmetries on which the
// usual ones stall.
template <class T>
DEVICE Shifts<T> exceptional_shifts(T diagonal, Real<T> distance, Real<T> cosine)
{
    const Complex<Real<T>> centre(real(diagonal), imaginary(diagonal)),
        offset(distance * cosine, distance * std::sqrt(1 - cosine * cosine));
    return {centre + offset, centre + conjugate(offset)};
}

// Along the first column of (H - s1) (H - s2), for the H of at least three rows that begins in row k.
template <class T>
DEVICE ShortReflector<T> first_reflector(const Square<T> &h, int k, Shifts<T> s)
{
    using C = Complex<Real<T>>;
    const auto at = [&](int i, int j) { return C(real(h(k + i, k + j)), imaginary(h(k + i, k + j))); };
    const auto narrowed = [](C x) { return from_parts<T>(x.re, x.im); };
    const Real<T> factor = power_of_two<T>(
        -exponent_above<T>(larger(biased_exponent(at(0, 0) - s.other), biased_exponent(at(1, 0))), 0));
    const C below = at(1, 0) * factor;

    return reflector_along(narrowed((at(0, 0) - s.one) * ((at(0, 0) - s.other) * factor) + at(0, 1) * below),
                           narrowed(below * ((at(0, 0) - s.one) + (at(1, 1) - s.other))),
                           narrowed(below * at(2, 1)));
}

// The step that clears column k - 1 below row k.
template <class T>
struct BulgeStep {
    ShortReflector<T> reflector;
    T head;

    DEVICE static BulgeStep at(const Square<T> &h, int k, int order = 3)
    {
        T head = h(k, k - 1);
        const ShortReflector<T> r = reflector_onto(head, h(k + 1, k - 1), order > 2 ? h(k + 2, k - 1) : T(0));
        return {r, head};
    }

    DEVICE void clear_column(const Square<T> &h, int k) const
    {
        h(k, k - 1) = head, h(k + 1, k - 1) = 0, h(k + 2, k - 1) = 0;
    }
};

// Whether h(k, k - 1) can be taken for zero, in the block from first to end. The last test is Ahues's and
// Tisseur's, which keeps the digits of a graded matrix's small eigenvalues.
template <class Hessenberg, class R>
DEVICE bool is_negligible(const Hessenberg &h, int k, int first, int end, R tiny)
{
    const R below = size_of(h(k, k - 1));
    R around = size_of(h(k - 1, k - 1)) + size_of(h(k, k));

    if (below <= tiny)
        return true;
    if (around == 0)
        around = (k - 1 > first ? size_of(h(k - 1, k - 2)) : 0) + (k + 1 < end ? size_of(h(k + 1, k)) : 0);
    if (!(below <= ULP<R> * around))
        return false;

    const R above = size_of(h(k - 1, k)), own = size_of(h(k, k)), gap = size_of(h(k - 1, k - 1) - h(k, k));
    const R unit = larger(above, below) + larger(own, gap);
    return smaller(above, below) * (larger(above, below) / unit) <=
           larger(tiny, ULP<R> * (smaller(own, gap) * (larger(own, gap) / unit)));
}
