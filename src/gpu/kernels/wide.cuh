// Any scalar in double precision, which is what the tensor cores compute in.
#pragma once

#include "common.cuh"

template <class T>
using Wide = std::conditional_t<IS_COMPLEX<T>, Complex<double>, double>;

template <class To, class From>
DEVICE To converted(From value)
{
    return from_parts<To>(Real<To>(real(value)), Real<To>(imaginary(value)));
}

// The product of primitives.cuh, as four real ones.
DEVICE void add_tile_product(Pair<Complex<double>> (&c)[2], const Pair<Complex<double>> (&a)[2],
                             Pair<Complex<double>> b)
{
    const auto re = [](Pair<Complex<double>> x) { return Pair<double>{x.first.re, x.second.re}; };
    const auto im = [](Pair<Complex<double>> x) { return Pair<double>{x.first.im, x.second.im}; };
    Pair<double> c_re[2] = {re(c[0]), re(c[1])}, c_im[2] = {im(c[0]), im(c[1])};

    add_tile_product(c_re, {re(a[0]), re(a[1])}, re(b));
    add_tile_product(c_im, {re(a[0]), re(a[1])}, im(b));
    add_tile_product(c_re, {im(a[0]), im(a[1])}, {-b.first.im, -b.second.im});
    add_tile_product(c_im, {im(a[0]), im(a[1])}, re(b));
#pragma unroll
    for (int i = 0; i < 2; i++)
        c[i] = {{c_re[i].first, c_im[i].first}, {c_re[i].second, c_im[i].second}};
}
