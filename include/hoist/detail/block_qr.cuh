// Unblocked Householder QR of one matrix by one block of any number of warps, and what uses its factors.
//
// A warp takes whole columns, and lane i % 32 always takes row i of them, so a warp needs no barrier of its
// own. A block_ function expects its input to be published, and ends with a barrier.
#pragma once

#include "householder.cuh"
#include "strided.cuh"

namespace hoist::detail
{

// The first index from begin on that belongs to this lane.
HOIST_DEVICE int own_from(int begin)
{
    return begin + ((lane_index() - begin) & (WARP - 1));
}

HOIST_DEVICE int warp_count()
{
    return thread_count() / WARP;
}

// Element i of a column, from the lane that owns it.
template <class T>
HOIST_DEVICE T from_owner(const Strided<T> &x, int i)
{
    return shuffle(lane_index() == i % WARP ? x.get(i) : T(0), i % WARP);
}

// Replaces x from row top on by beta and the tail of v.
template <class T>
HOIST_DEVICE Reflector<T> warp_reflector(const Strided<T> &x, int top)
{
    uint32_t largest = 0;
    for (int i = own_from(top + 1); i < x.rows; i += WARP)
        largest = larger(largest, biased_exponent(x.get(i)));
    const int exponent = exponent_above<T>(warp_max(largest), 0);
    const Real<T> factor = power_of_two<T>(-exponent);

    Real<T> squares = 0;
    for (int i = own_from(top + 1); i < x.rows; i += WARP)
        squares += real_dot(x.get(i) * factor, x.get(i) * factor);
    const Reflector<T> h = make_reflector(from_owner(x, top), warp_sum(squares), exponent);

    for (int i = own_from(top); i < x.rows; i += WARP)
        x.set(i, 0, i == top ? T(h.beta) : x.get(i) * factor * h.scale);
    return h;
}

// x := (I - tau v v^H) x, where v is zero above row top and one there.
template <class T>
HOIST_DEVICE void warp_reflect(const Strided<T> &v, int top, T tau, const Strided<T> &x)
{
    T sum = 0;
    for (int i = own_from(top); i < v.rows; i += WARP)
        add_product(sum, i == top ? T(1) : conjugate(v.get(i)), x.get(i));
    const T weight = -tau * warp_sum(sum);

    for (int i = own_from(top); i < v.rows; i += WARP) {
        T element = x.get(i);
        add_product(element, i == top ? T(1) : v.get(i), weight);
        x.set(i, 0, element);
    }
}

// x := Q x or Q^H x, with the first count columns of v.
template <class T>
HOIST_DEVICE void warp_apply_q(const Strided<T> &v, const T *tau, int count, bool adjoint,
                               const Strided<T> &x)
{
    for (int step = 0; step < count; step++) {
        const int j = adjoint ? step : count - 1 - step;
        warp_reflect(v.column(j), j, mirrored(tau[j], adjoint), x);
    }
}

// Also b := Q^H b. The warp that updates the next column goes on to make its reflector, which a barrier
// publishes.
template <class T>
HOIST_DEVICE void block_qr(const Strided<T> &a, T *tau, const Strided<T> &b)
{
    const int steps = smaller(a.rows, a.cols);

    for (int j = -1; j < steps; j++) {
        for (int c = j + 1 + warp_index(); c < a.cols + b.cols; c += warp_count()) {
            const Strided<T> x = c < a.cols ? a.column(c) : b.column(c - a.cols);
            if (j >= 0)
                warp_reflect(a.column(j), j, conjugate(tau[j]), x);
            if (c == j + 1 && c < steps) {
                const T next = warp_reflector(x, c).tau;
                if (lane_index() == 0)
                    tau[c] = next;
            }
        }
        sync_block();
    }
}

// Takes r(i, j) x(j) from own, which is x(i), for the j in a warp's width from left on, in the order of
// substitution. Lane j - left supplies x(j). RUN elements of r are loaded at a time.
template <int RUN, class T, class Known>
HOIST_DEVICE void eliminate_known(const Strided<T> &r, int n, bool upper, int i, int left, T &own,
                                  Known known)
{
    const int count = smaller(n - left, WARP), direction = upper ? -1 : 1;
    const int wanted = i < n ? smaller(upper ? left + count - 1 - i : i - left, count) : 0;

    for (int done = 0; done < count; done += RUN) {
        const int lane = upper ? count - 1 - done : done;
        T row[RUN] = {};
        r.load({i, left + lane, 0, direction, wanted - done}, row);
#pragma unroll
        for (int c = 0; c < RUN; c++)
            add_product(own, -row[c], shuffle(known(), lane + c * direction));
    }
}

// x := r^-1 x, for the triangle of order n in r, by as many rows at a time as there are lanes.
template <int RUN, class T>
HOIST_DEVICE void warp_substitute(const Strided<T> &r, int n, bool upper, const Strided<T> &x)
{
    const int start = upper ? (n - 1) / WARP * WARP : 0, step = upper ? -WARP : WARP;

    for (int top = start; top >= 0 && top < n; top += step) {
        const int i = top + lane_index();
        const T diagonal = i < n ? r.get(i, i) : 1;
        T own = i < n ? x.get(i) : 0;

        for (int left = start; left != top; left += step) {
            const T solved = left + lane_index() < n ? x.get(left + lane_index()) : 0;
            eliminate_known<RUN>(r, n, upper, i, left, own, [&] { return solved; });
        }
        const Divisor<T> divide(diagonal);
        eliminate_known<RUN>(r, n, upper, i, top, own, [&] { return divide(own); });
        if (i < n)
            x.set(i, 0, divide(own));
    }
}

// The number, from 1, of the first zero on the diagonal of a tall r; or 0.
template <class T>
HOIST_DEVICE int warp_first_zero(const Strided<T> &r)
{
    uint32_t from_end = 0;
#pragma unroll 2
    for (int i = lane_index(); i < r.cols; i += WARP)
        from_end = larger(from_end, r.get(i, i) == T(0) ? uint32_t(r.cols - i) : 0);
    from_end = warp_max(from_end);
    return from_end ? r.cols - int(from_end) + 1 : 0;
}

template <class T>
HOIST_DEVICE bool warp_is_zero(const Strided<T> &a)
{
    bool other = false;
    for (int j = 0; j < a.cols; j++)
#pragma unroll 1
        for (int i = lane_index(); i < a.rows; i += WARP)
            other |= !(a.get(i, j) == T(0));
    return warp_vote(other) == 0;
}

// The step of gels between its QR and its product with Q, which needs no barrier of its own. Returns INFO.
template <int RUN, class T>
HOIST_DEVICE int solve_with_r(bool least_squares, const Strided<T> &a, const Strided<T> &b)
{
    const int info = warp_first_zero(a);
    const bool is_zero = a.cols == 0 || (info == 1 && warp_is_zero(a));

    for (int c = warp_index(); c < b.cols && (info == 0 || is_zero); c += warp_count()) {
        const Strided<T> x = b.column(c);
#pragma unroll 1
        for (int i = own_from(is_zero ? 0 : least_squares ? b.rows : a.cols); i < b.rows; i += WARP)
            x.set(i, 0, 0);
        if (!is_zero)
            warp_substitute<RUN>(least_squares ? a : a.adjoint(), a.cols, least_squares, x);
    }
    return is_zero ? 0 : info;
}

// For a tall a: the least squares solution of A X = B, or the minimum-norm one of A^H X = B. Returns INFO.
template <class T>
HOIST_DEVICE int block_gels(bool least_squares, const Strided<T> &a, T *tau, const Strided<T> &b)
{
    block_qr(a, tau, b.corner(0, 0, least_squares ? b.cols : 0));

    const int info = solve_with_r<4>(least_squares, a, b);
    for (int c = warp_index(); c < b.cols && info == 0 && !least_squares; c += warp_count())
        warp_apply_q(a, tau, a.cols, false, b.column(c));
    sync_block();
    return info;
}

} // namespace hoist::detail
