// A block of rows of (T - lambda) x = 0, for all eigenvalues at once. A thread has one vector's elements, as
// complex numbers, in shared memory beside the square of T, which the barrier publishes.
//
// No solved element exceeds a bound at which n products with T's elements still fit. Where a quotient would,
// the thread first scales its whole vector down by a power of two. A divisor that is less than the rounding
// of lambda is replaced by that.
#include "gpu/kernels/powers.cuh"
#include "kernels.h"
#include "vector_columns.cuh"

namespace
{

constexpr int THREADS = 2 * WARP;

template <class T>
struct Arguments {
    View<T> t, x, solved;
    int first, end;
    int bound; // its exponent
};

template <class T>
struct Shared {
    T *t;
    Complex<Real<T>> *x;

    ANYWHERE explicit Shared(Layout &layout)
        : t(layout.take<T>(MOST_SOLVED_ROWS * MOST_SOLVED_ROWS)),
          x(layout.take<Complex<Real<T>>>(MOST_SOLVED_ROWS * THREADS))
    {
    }
};

template <class T>
class Solver
{
public:
    using R = Real<T>;
    using C = Complex<R>;

    const View<T> t;
    int exponent = 0; // by which the vector has been scaled

    DEVICE Solver(View<T> square, C *own, C eigenvalue, int n, int bound_exponent)
        : t(square), elements(own), lambda(eigenvalue), bound(bound_exponent),
          least(larger(ULP<T> * size_of(lambda), LEAST_NORMAL<T> / ULP<T> * R(n)))
    {
    }

    DEVICE C &x(int i) const
    {
        return elements[i * THREADS];
    }

    // The eigenvalue's own rows. The larger element of a pair's is 1 or i.
    DEVICE void begin_at(int k, int order)
    {
        const R one = scaled(R(1), smaller(bound, 0));

        if (order == 1)
            x(k) = one;
        else if (size_of(t(k, k + 1)) >= size_of(t(k + 1, k)))
            x(k) = one, x(k + 1) = C(0, lambda.im / real(t(k, k + 1)) * one);
        else
            x(k) = -lambda.im / real(t(k + 1, k)) * one, x(k + 1) = C(0, one);
        eliminate(k, order);
    }

    DEVICE void solve_above(int end)
    {
        while (end > 0) {
            const int order = 1 + joins_above(t, end - 1, end);

            end -= order;
            if (order == 1)
                divide(end, shifted(end, end));
            else
                solve_pair(end);
            eliminate(end, order);
        }
    }

private:
    C *const elements;
    const C lambda;
    const int bound;
    const R least;

    DEVICE C shifted(int i, int j) const
    {
        return C(real(t(i, j)), imaginary(t(i, j))) - (i == j ? lambda : C(0));
    }

    DEVICE static C ratio(C a, C b)
    {
        return b.im == 0 ? C(a.re / b.re, a.im / b.re) : quotient(a, b);
    }

    DEVICE void eliminate(int k, int order) const
    {
        for (int j = k; j < k + order; j++) {
            const C solved = x(j);
#pragma unroll 4
            for (int i = 0; i < k; i++)
                x(i) -= solved * t(i, j);
        }
    }

    // Scaling leaves the quotient near 1, so that it is seldom needed again.
    DEVICE void divide(int i, C divisor)
    {
        divisor = size_of(divisor) < least ? C(least) : divisor;
        if (const int growth = exponent_of(x(i)) - exponent_of(divisor); growth > bound) {
            const int step = smaller(bound, 0) - growth;

            for (int k = 0; k < t.rows; k++)
                x(k) = scaled(x(k), step);
            exponent = larger(exponent + step, -4 * Format<R>::BIAS);
        }
        x(i) = ratio(x(i), divisor);
    }

    // With complete pivoting. The pivot's equation is kept in the row of its unknown.
    DEVICE void solve_pair(int k)
    {
        int i = 0, j = 0;

        for (int e = 1; e < 4; e++)
            if (size_of(shifted(k + e % 2, k + e / 2)) > size_of(shifted(k + i, k + j)))
                i = e % 2, j = e / 2;

        const C pivot = shifted(k + i, k + j), beside = shifted(k + i, k + 1 - j);
        if (size_of(pivot) < least) {
            divide(k, 0);
            divide(k + 1, 0);
            return;
        }
        const C multiplier = ratio(shifted(k + 1 - i, k + j), pivot), own = x(k + i), other = x(k + 1 - i);
        x(k + j) = own;
        x(k + 1 - j) = other - multiplier * own;
        divide(k + 1 - j, shifted(k + 1 - i, k + 1 - j) - multiplier * beside);
        divide(k + j, pivot);
        x(k + j) -= ratio(beside, pivot) * x(k + 1 - j);
    }
};

template <class T>
__global__ void substitution_kernel(const __grid_constant__ Arguments<T> p)
{
    const int n = int(p.t.rows), first = p.first - joins_above(p.t, p.first, n);
    const int end = p.end - joins_above(p.t, p.end, n), count = end - first;
    const int j = larger(p.first - 1, 0) + block_index() * THREADS + thread_index();
    const Shared<T> shared = carve_shared<Shared<T>>();
    const View<T> square = {shared.t, count, count, MOST_SOLVED_ROWS};

    for (int k = warp_index(); k < count && lane_index() < count; k += THREADS / WARP)
        square(lane_index(), k) = p.t(first + lane_index(), first + k);
    sync_block();
    for (int i = 0; j < first && i < p.solved.rows; i++)
        p.solved(i, j) = 0;
    if (j < first || j >= n || joins_above(p.t, j, n))
        return;

    const int order = 1 + joins_above(p.t, j + 1, n);
    const VectorColumns<T> x = {p.x, j, order}, solved = {p.solved, j, order};
    Solver<T> s(square, shared.x + thread_index(), eigenvalue_at(p.t, j, n), n, p.bound);

    // The product that followed the last launch has taken the row that it solved ahead for a right-hand side.
    if (end < p.end && j >= end)
        x.set(end, solved.get(0));
#pragma unroll 4
    for (int i = 0; i < count; i++)
        s.x(i) = x.get(first + i);
    if (j < end)
        s.begin_at(j - first, order);
    s.solve_above(smaller(j, end) - first);

    for (int i = 0; s.exponent != 0 && i < j + order; i++)
        x.set(i, scaled(x.get(i), s.exponent));
    for (int k = 0; k < p.solved.rows; k++) {
        const int i = p.first - 1 + k;

        solved.set(k, i >= first && i < end ? s.x(i - first) : 0);
        if (i >= first && i < end)
            x.set(i, s.x(i - first));
    }
}

} // namespace

void solve_rows(Call *call, Matrix t, int exponent, Range block, Matrix x, Matrix solved)
{
    constexpr int MARGIN = 10; // for exponents in place of sizes, and for the sums in a pair's solution
    const int64_t columns = t.cols - larger<int64_t>(block.first - 1, 0);

    with_scalar(t.type, [&]<class T>(T) {
        const int bound = Format<Real<T>>::BIAS - MARGIN - 2 * headroom_for(t.rows) - larger(exponent, 0);

        launch(call, substitution_kernel<T>,
               independent_blocks(divide_up(columns, THREADS), THREADS, bytes_for<Shared<T>>()),
               {view<T>(t), view<T>(x), view<T>(solved), int(block.first), int(block.end), bound});
    });
}
