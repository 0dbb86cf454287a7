// sytrd's TAU and E from the factors Q - S = L U. With V = L, the product of sytrd's reflectors is Q S, and
// tau_j = -s_j U(j, j). The size of tau is taken from v instead, so that each reflector is unitary to the
// last digits.
//
// Where the tail of v is zero and tau is real, LAPACK takes H = I. That only changes the sign of a column of
// Q S.
//
// Rounding decides both of those choices, except in the first column, which is the caller's own. So that is
// consulted.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256);

template <class T>
struct Arguments {
    View<T> lu, diagonals;
    Real<T> *d, *e, *signs;
    T *tau;
    const T *given;
};

// The first column of A is e_0 times the second of Q. The sign of a zero would not survive the first update.
template <class T>
__global__ void first_sign_kernel(Arguments<T> p)
{
    T &pivot = p.lu(1, 1);
    const Real<T> sign = std::copysign(Real<T>(1), real(p.given[1])) * std::copysign(Real<T>(1), p.e[0]);

    if (thread_index() == 0 && p.e[0] != 0)
        pivot = from_parts<T>(sign * larger(std::fabs(real(pivot)), Format<Real<T>>::SAFE_LEAST),
                              imaginary(pivot));
}

// A warp for each column.
template <class T>
__global__ void tau_kernel(Arguments<T> p)
{
    const int j = block_index();
    double squares = 0;
    bool has_tail = false;

#pragma unroll 8
    for (int64_t i = j + 1 + lane_index(); i < p.lu.rows; i += WARP) {
        squares += real_dot(p.lu(i, j), p.lu(i, j));
        has_tail |= !(p.lu(i, j) == T(0)) || (j == 1 && !(p.given[i] == T(0)));
    }
    squares = 1 + warp_sum(squares);

    const T pivot = p.lu(j, j);
    const bool is_identity = !warp_vote(has_tail) && imaginary(pivot) == 0;
    // tau = 2 / (|v|^2 (1 - i slope)), which has the pivot's slope and the right size.
    const double slope = double(imaginary(pivot)) / real(pivot), re = 2 / (squares * (1 + slope * slope));
    if (lane_index() == 0) {
        p.tau[j] = is_identity ? 0 : from_parts<T>(Real<T>(re), Real<T>(re * slope));
        p.signs[j] = (real(pivot) > 0) == is_identity ? 1 : -1;
    }
}

// A thread for each row.
template <class T>
__global__ void diagonals_kernel(Arguments<T> p)
{
    const int i = block_index() * THREADS + thread_index();

    if (i < p.lu.rows)
        p.diagonals(i, 0) = p.d[i];
    if (i + 1 < p.lu.rows)
        p.diagonals(i, 1) = p.e[i] *= p.signs[i] * p.signs[i + 1];
}

template <class T>
Arguments<T> arguments(const Recovery *r)
{
    using R = Real<T>;
    return {view<T>(r->lu),        view<T>(r->diagonals), elements<R>(r->d),    elements<R>(r->e),
            elements<R>(r->signs), elements<T>(r->tau),   elements<T>(r->given)};
}

} // namespace

void settle_first_sign(Call *call, const Recovery *r)
{
    with_scalar(r->lu.type, [&]<class T>(T) {
        launch(call, first_sign_kernel<T>, independent_blocks(1, WARP), arguments<T>(r));
    });
}

void recover_reflectors(Call *call, const Recovery *r)
{
    with_scalar(r->lu.type, [&]<class T>(T) {
        launch(call, tau_kernel<T>, independent_blocks(r->lu.cols, WARP), arguments<T>(r));
        launch(call, diagonals_kernel<T>, independent_blocks(divide_up(r->lu.rows, THREADS), THREADS),
               arguments<T>(r));
    });
}
