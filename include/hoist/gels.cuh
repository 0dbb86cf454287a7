// Least squares inside your own kernel: one block solves one problem. It needs C++17 and sm_80, and no
// library. Whatever is in hoist::detail may change in any release.
#pragma once

#include "detail/block_qr.cuh"

namespace hoist
{

// It has the layout of cuComplex or cuDoubleComplex, and the members re and im.
using detail::Complex;

// LAPACK's gels, with TRANS = T or C if adjoint is true. T is float, double, or a Complex of either.
//
// The arrays are column-major, and best in shared memory. b has max(m, n) rows, and tau min(m, n) elements.
// All threads of a one-dimensional block of whole warps must make the call, with the same arguments. It
// begins and ends with a barrier, and returns INFO to every thread.
template <class T>
HOIST_DEVICE int gels(bool adjoint, int m, int n, int nrhs, T *a, int lda, T *tau, T *b, int ldb)
{
    const detail::Strided<T> stored = {a, m, n, 1, lda, false};

    detail::sync_block();
    return detail::block_gels<T>((m < n) == adjoint, m < n ? stored.adjoint() : stored, tau,
                                 {b, detail::larger(m, n), nrhs, 1, ldb, false});
}

} // namespace hoist
