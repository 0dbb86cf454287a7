// x := L^-1 x or x := L x, for a small lower triangle and many lines x. Signed steps make that of each side,
// triangle and transposition.
//
// L is cut into squares of 8. A block takes 32 lines, one for each lane, and warp r has the elements that
// belong to the squares of row r, in registers. In phase c:
//
//     warp c       solves with its diagonal square, and offers its elements
//     warps r > c  stage square (r, c), which they have fetched a phase before
//     -- the barrier publishes both --
//     warps r > c  take the product of the two in
//
// Two sets of buffers take turns.
#include <hoist/detail/strided.cuh>

#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int SIDE = 8, MOST_WARPS = 16;

template <class T>
struct Arguments {
    Strided<T> l;
    bool is_unit, by_reciprocals;
    T *x;
    int64_t lines, element_step, line_step;
};

template <class T>
struct alignas(16) Square {
    T columns[SIDE][SIDE];
};

template <class T>
struct Shared {
    T offered[2][SIDE][WARP];
    struct {
        Square<T> staged[2], diagonal;
        Divisor<T> divisors[SIDE];
    } warps[MOST_WARPS];
};

// A lane's two elements of each square in its warp's row. Lanes run along whichever way the elements are
// neighbours.
template <class T>
class SquareRow
{
public:
    DEVICE explicit SquareRow(const Arguments<T> &arguments) : p(arguments)
    {
#pragma unroll
        for (int k = 0; k < 2; k++)
            places[k] = opaque(p.l.place(smaller(top + i(k), p.l.rows - 1), 0) + j(k) * p.l.col_step);
    }

    // The identity fills it up.
    DEVICE void stage_diagonal(Square<T> &square) const
    {
#pragma unroll
        for (int k = 0; k < 2; k++) {
            T element = Real<T>(i(k) == j(k));

            if (top + i(k) < p.l.rows && i(k) >= j(k) + p.is_unit)
                element = p.l.get(top + i(k), top + j(k));
            square.columns[j(k)][i(k)] = element;
        }
    }

    // The others come from left to right. Rows beyond the triangle repeat its last one.
    DEVICE void fetch_next()
    {
#pragma unroll
        for (int k = 0; k < 2; k++) {
            held[k] = *places[k];
            places[k] += SIDE * p.l.col_step;
        }
    }

    DEVICE void stage(Square<T> &square) const
    {
#pragma unroll
        for (int k = 0; k < 2; k++)
            square.columns[j(k)][i(k)] = mirrored(held[k], p.l.conjugated);
    }

private:
    const Arguments<T> &p;
    const int top = warp_index() * SIDE;
    const bool by_columns = p.l.row_step == 1 || p.l.row_step == -1;
    const T *places[2];
    T held[2] = {};

    DEVICE int i(int k) const
    {
        return by_columns ? lane_index() % SIDE : lane_index() / SIDE + k * SIDE / 2;
    }

    DEVICE int j(int k) const
    {
        return by_columns ? lane_index() / SIDE + k * SIDE / 2 : lane_index() % SIDE;
    }
};

// Zero and infinity divide a real number as they would without it.
template <class T>
DEVICE Divisor<T> divisor_for(T diagonal)
{
    Divisor<T> divisor(diagonal);
    if constexpr (!IS_COMPLEX<T>)
        divisor.inverse = 1 / (diagonal * divisor.factor);
    return divisor;
}

// It leaves x undivided, so that what is stored can be a true quotient.
template <class T>
DEVICE void substitute(const Square<T> &l, const Divisor<T> *divisors, bool is_unit, T (&x)[SIDE],
                       T (&solved)[SIDE])
{
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        const T divided = divisors[j](x[j]);

        solved[j] = is_unit ? x[j] : divided;
#pragma unroll
        for (int i = j + 1; i < SIDE; i++)
            add_product(x[i], -l.columns[j][i], solved[j]);
    }
}

template <class T>
DEVICE void multiply(const Square<T> &l, bool is_unit, const T (&given)[SIDE], T (&x)[SIDE])
{
#pragma unroll
    for (int i = 0; i < SIDE; i++) {
        x[i] = is_unit ? given[i] : l.columns[i][i] * given[i];
#pragma unroll
        for (int j = 0; j < i; j++)
            add_product(x[i], l.columns[j][i], given[j]);
    }
}

template <bool SUBTRACTS, class T>
DEVICE void take_in(const Square<T> &l, const T (&offered)[SIDE][WARP], T (&x)[SIDE])
{
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        const T value = offered[j][lane_index()];
#pragma unroll
        for (int i = 0; i < SIDE; i++)
            add_product(x[i], l.columns[j][i], SUBTRACTS ? -value : value);
    }
}

template <class T, bool INVERSE>
__global__ void __launch_bounds__(MOST_WARPS *WARP) triangle_kernel(const __grid_constant__ Arguments<T> p)
{
    Shared<T> &shared = *reinterpret_cast<Shared<T> *>(shared_memory());
    const int r = warp_index();
    const int64_t line = int64_t(block_index()) * WARP + lane_index();
    const int count = line < p.lines ? p.l.rows - r * SIDE : 0;
    T *const elements = p.x + (count > 0 ? r * SIDE * p.element_step + line * p.line_step : 0);
    auto &own = shared.warps[r];
    SquareRow<T> squares(p);
    T x[SIDE], offer[SIDE];

    if (r > 0)
        squares.fetch_next();
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        x[i] = offer[i] = i < count ? elements[i * p.element_step] : T(0);
    squares.stage_diagonal(own.diagonal);
    sync_warp();
    if (!INVERSE)
        multiply(own.diagonal, p.is_unit, offer, x);
    else if (lane_index() < SIDE)
        own.divisors[lane_index()] = divisor_for(own.diagonal.columns[lane_index()][lane_index()]);
    sync_warp();

#pragma unroll 1
    for (int c = 0; c * SIDE < p.l.rows; c++) {
        if (r > c) {
            squares.stage(own.staged[c % 2]);
            if (r > c + 1)
                squares.fetch_next();
        } else if (r == c && count > 0) {
            if (INVERSE)
                substitute(own.diagonal, own.divisors, p.is_unit, x, offer);
#pragma unroll
            for (int i = 0; i < SIDE; i++)
                shared.offered[c % 2][i][lane_index()] = offer[i];
        }
        sync_block();
        if (r > c && count > 0)
            take_in<INVERSE>(own.staged[c % 2], shared.offered[c % 2], x);
    }
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        if (i < count)
            elements[i * p.element_step] = !INVERSE || p.is_unit ? x[i]
                                           : p.by_reciprocals    ? own.divisors[i](x[i])
                                                                 : quotient(x[i], own.diagonal.columns[i][i]);
}

// x op(A) is op(A)^T x, and an upper triangle is a lower one from its end.
template <class T>
Arguments<T> plainest_case(const TriangularProduct &p)
{
    const bool is_left = p.side == LEFT, is_transposed = (p.op == PLAIN) != is_left;
    const int64_t n = p.a.rows, sign = works_forward(&p) ? 1 : -1, start = sign > 0 ? 0 : n - 1;
    const int64_t step = is_left ? 1 : p.b.ld;

    return {{elements<T>(corner(p.a, start, start)), int(n), int(n), sign * (is_transposed ? p.a.ld : 1),
             sign * (is_transposed ? 1 : p.a.ld), p.op == ADJOINT},
            p.triangle == UNIT_LOWER || p.triangle == UNIT_UPPER,
            p.by_reciprocals,
            elements<T>(p.b) + start * step,
            is_left ? p.b.cols : p.b.rows,
            sign * step,
            is_left ? p.b.ld : 1};
}

} // namespace

int64_t triangle_leaf_order()
{
    return smaller<int64_t>(TUNED(triangle_leaf), MOST_WARPS * SIDE);
}

void triangle_leaf(Call *call, const TriangularProduct *product)
{
    with_scalar(product->a.type, [&]<class T>(T) {
        const Arguments<T> p = plainest_case<T>(*product);
        const int warps = int(divide_up(p.l.rows, SIDE));
        const size_t bytes = sizeof(Shared<T>) - size_t(MOST_WARPS - warps) * sizeof(*Shared<T>::warps);

        launch(call, product->inverse ? triangle_kernel<T, true> : triangle_kernel<T, false>,
               independent_blocks(divide_up(p.lines, WARP), warps * WARP, bytes), p);
    });
}
