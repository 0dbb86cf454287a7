// What the kernels of bulge chasing share. With a band of width b, the sweep whose head is row h clears
// column h - 1. Its step k makes a reflector for the b rows from h + k b on.
#pragma once

#include "gpu/kernels/common.cuh"

// The narrow one is for tests.
constexpr int WIDE_BAND = 64, NARROW_BAND = 16;

// Calls body<T, BAND>().
template <class Body>
auto with_band(Type type, int64_t width, Body body)
{
    return with_scalar(type, [&]<class T>(T) {
        return width == WIDE_BAND ? body.template operator()<T, WIDE_BAND>()
                                  : body.template operator()<T, NARROW_BAND>();
    });
}

// A sweep's reflectors lie end to end, each with tau in the place of its 1. Turned round, they fit above the
// diagonal.
template <class T>
DEVICE T &reflector_element(const View<T> &a, int head, int row)
{
    return a(a.rows - 1 - row, a.rows - head);
}
