// A matrix in the registers of a grid of threads, and its Householder reflections. The grid, which may be
// part of a warp, holds the matrix cyclically in both directions. The lanes that share a column are
// neighbours.
//
// Only the loop over a thread's registers is unrolled, so finished rows and columns cost nothing. In step k,
// row k is in the registers numbered I, and column k in those numbered J.
#pragma once

#include <utility>

#include "batch.cuh"

// Threads down and across, and the rows and columns of each.
template <int DOWN_, int ACROSS_, int ROWS_, int COLUMNS_>
struct Tiling : Group<DOWN_ * ACROSS_> {
    static constexpr int DOWN = DOWN_, ACROSS = ACROSS_, ROWS = ROWS_, COLUMNS = COLUMNS_;
    static constexpr int M = DOWN * ROWS, N = ACROSS * COLUMNS;
    using Shorter = Tiling<DOWN, ACROSS, ROWS / 2, COLUMNS>;
};

// Calls use with each tiling for a whole item of QR until it returns true. A thread has at most 256 bytes.
template <class T, class Use>
bool first_small_tiling(Use use)
{
    if constexpr (sizeof(T) > 8)
        return use(Tiling<4, 4, 4, 4>{}) || use(Tiling<8, 8, 4, 4>{});
    else
        return use(Tiling<4, 2, 4, 8>{}) || use(Tiling<4, 8, 8, 4>{}) || use(Tiling<16, 2, 8, 4>{});
}

// Element (i, j) of V, from the factored matrix's.
template <class T>
DEVICE T unit_lower(T element, int i, int j)
{
    return i > j ? element : Real<T>(i == j);
}

template <class T, class S>
class Tile
{
public:
    using Column = T[S::ROWS];

    const int down = thread_index() % S::DOWN, across = S::member() / S::DOWN;
    Column a[S::COLUMNS] = {};

    DEVICE int row(int i) const
    {
        return down + i * S::DOWN;
    }

    DEVICE int column(int j) const
    {
        return across + j * S::ACROSS;
    }

    template <int COLUMNS>
    DEVICE void load(Column (&x)[COLUMNS], const Strided<T> &from) const
    {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
            from.load(from.every(S::DOWN, down, column(j)), x[j]);
    }

    template <int COLUMNS>
    DEVICE void store(const Column (&x)[COLUMNS], const Strided<T> &to) const
    {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
            to.store(to.every(S::DOWN, down, column(j)), x[j]);
    }

    // step<I, J>(k), for each k below steps.
    template <bool BACKWARDS, class Step>
    DEVICE static void each_step(int steps, Step step)
    {
        constexpr int RUN = smaller(S::DOWN, S::ACROSS), RUNS = smaller(S::M, S::N) / RUN;
        each_constant(std::make_integer_sequence<int, RUNS>{}, [&](auto run) {
            constexpr int FIRST = (BACKWARDS ? RUNS - 1 - run.value : run.value) * RUN;
            const int end = smaller(FIRST + RUN, steps);
#pragma unroll 1
            for (int k = FIRST; k < end; k++)
                step.template operator()<FIRST / S::DOWN, FIRST / S::ACROSS>(BACKWARDS ? end - 1 - k + FIRST
                                                                                       : k);
        });
    }

    DEVICE T at_row(T value, int k) const
    {
        return shuffle(value, lane_index() - down + k % S::DOWN);
    }

    DEVICE bool owns(int k) const
    {
        return across == k % S::ACROSS;
    }

    // The owners of column k replace it by beta and the tail of v, and store v, from its registers I on. One
    // of them calls record(reflector). An item's bits do not depend on its neighbours in the warp.
    template <int I, int J, class Record>
    DEVICE void make_column(int k, T *v, Record record)
    {
        using F = Format<Real<T>>;
        if (S::SIZE > WARP && warp_index() != k % S::ACROSS * S::DOWN / WARP)
            return;
        const T alpha = at_row(a[J][I], k);
        const Real<T> squares = tail_squares<I>(k, a[J]), total = squares + real_dot(alpha, alpha);
        const bool unsafe = owns(k) && !(squares >= F::SAFE_LEAST && total <= F::SAFE_MOST);

        Reflector<T> h = quick_reflector(alpha, total);
        if (warp_vote(unsafe)) {
            const Reflector<T> scaled = scaled_reflector<I>(k, alpha, a[J], unsafe);
            h = unsafe ? scaled : h;
        }
        if (!owns(k))
            return;
        scale_tail<I>(k, a[J], h.scale);
        v[row(I)] = row(I) > k ? a[J][I] : T(Real<T>(row(I) == k));
#pragma unroll
        for (int i = I + 1; i < S::ROWS; i++)
            v[row(i)] = a[J][i];
        if (row(I) == k) {
            a[J][I] = h.beta;
            record(h);
        }
    }

    template <int I>
    DEVICE void read_column(const T *from, Column &v) const
    {
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            v[i] = from[row(i)];
    }

    DEVICE static Real<T> one_norm(const Column &x)
    {
        Real<T> sum = size_of(x[0]);
#pragma unroll
        for (int i = 1; i < S::ROWS; i++)
            sum += size_of(x[i]);
        return lanes_sum<S::DOWN>(sum);
    }

    // v^H x
    template <int I>
    DEVICE static T product(const Column &v, const Column &x)
    {
        constexpr int CHAINS = S::ROWS - I > 8 ? 2 : 1;
        T sums[CHAINS] = {};
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            add_product(sums[i % CHAINS], conjugate(v[i]), x[i]);
        return lanes_sum<S::DOWN>(fold<CHAINS>(sums));
    }

    template <int I>
    DEVICE static void add_multiple(Column &x, const Column &v, T weight)
    {
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            add_product(x[i], v[i], weight);
    }

    // The columns after k := (I + factor v v^H) times them.
    template <int I, int J>
    DEVICE void reflect(int k, const Column &v, T factor)
    {
        T weights[S::COLUMNS];
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++)
            weights[j] = factor * product<I>(v, a[j]);
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++)
            add_multiple<I>(a[j], v, j > J || column(j) > k ? weights[j] : 0);
    }

private:
    template <int... I, class Visit>
    DEVICE static void each_constant(std::integer_sequence<int, I...>, Visit visit)
    {
        (visit(std::integral_constant<int, I>{}), ...);
    }

    template <int I>
    DEVICE T in_tail(int k, const Column &x, int i) const
    {
        return i > I || row(i) > k ? x[i] : 0;
    }

    template <int I, class Factor>
    DEVICE void scale_tail(int k, Column &x, Factor factor) const
    {
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            if (i > I || row(i) > k)
                x[i] = x[i] * factor;
    }

    template <int I>
    DEVICE Real<T> tail_squares(int k, const Column &x) const
    {
        constexpr int CHAINS = S::ROWS - I > 8 ? 4 : S::ROWS - I > 3 ? 2 : 1;
        Real<T> sums[CHAINS] = {};
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            sums[i % CHAINS] += real_dot(in_tail<I>(k, x, i), in_tail<I>(k, x, i));
        return lanes_sum<S::DOWN>(fold<CHAINS>(sums));
    }

    // Where it is wanted, this first scales the tail of x so that the column's largest element is near one.
    // The squares that then vanish do not matter, but whether the tail is zero does.
    template <int I>
    DEVICE Reflector<T> scaled_reflector(int k, T alpha, Column &x, bool wanted) const
    {
        Bits<Real<T>> largest = 0;
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            largest = larger(largest, larger(magnitude_bits(real(in_tail<I>(k, x, i))),
                                             magnitude_bits(imaginary(in_tail<I>(k, x, i)))));
#pragma unroll
        for (int mask = 1; mask < S::DOWN; mask *= 2)
            largest = larger(largest, shuffle_xor(largest, mask));
        const int exponent =
            wanted ? exponent_above<T>(
                         larger(biased_exponent(from_bits<Real<T>>(largest)), biased_exponent(alpha)), 0)
                   : 0;
        const T head = alpha * power_of_two<T>(-exponent);

        scale_tail<I>(k, x, power_of_two<T>(-exponent));
        Reflector<T> h = quick_reflector(head, tail_squares<I>(k, x) + real_dot(head, head));
        h.beta *= power_of_two<T>(exponent);
        return largest == 0 && imaginary(alpha) == 0 ? Reflector<T>{real(alpha), 0, 0} : h;
    }

    DEVICE static Bits<Real<T>> magnitude_bits(Real<T> x)
    {
        return bits_of(x) << 1 >> 1;
    }
};
