// What is done to each finished eigenvector, by a block of its own and in double precision.
#include "contract/signs.h"
#include "gpu/kernels/powers.cuh"
#include "kernels.h"
#include "line_blocks.cuh"
#include "vector_columns.cuh"

namespace
{

using Element = Complex<double>;

template <class T>
struct Arguments {
    View<T> t, v, u;
    const int32_t *order, *exponents;
    int direction; // of the exponents
    Real<T> *cosines;
};

template <class T>
class Vector
{
public:
    const int n;

    DEVICE Vector(const View<T> &t, const View<T> &v)
        : n(int(t.rows)), columns{v, block_index(), 1 + joins_above(t, block_index() + 1, n)}
    {
    }

    DEVICE int order() const
    {
        return columns.order;
    }

    DEVICE Element get(int i) const
    {
        return {columns.get(i).re, columns.get(i).im};
    }

    DEVICE void set(int i, Element value) const
    {
        columns.set(i, {Real<T>(value.re), Real<T>(value.im)});
    }

    template <class Visit>
    DEVICE void each_row(Visit visit) const
    {
#pragma unroll 4
        for (int i = thread_index(); i < n; i += LINE_THREADS)
            visit(i);
    }

private:
    const VectorColumns<T> columns;
};

template <class T>
DEVICE bool has_no_vector(const Arguments<T> &p)
{
    return joins_above(p.t, block_index(), int(p.t.rows));
}

template <class T>
__global__ void by_largest_kernel(Arguments<T> p)
{
    const Vector<T> v(p.t, p.v);
    double largest = 0;

    if (has_no_vector(p))
        return;
    v.each_row([&](int i) { largest = larger(largest, size_of(v.get(i))); });
    largest = largest_in_block(largest);
    if (largest > 0)
        v.each_row([&](int i) { v.set(i, {v.get(i).re / largest, v.get(i).im / largest}); });
}

// Rounding may have made another element as large as the one that is real, so that one is raised to theirs. A
// thread keeps to its own rows of the balanced matrix.
template <class T>
__global__ void finish_kernel(Arguments<T> p)
{
    const Vector<T> v(p.t, p.v);
    const bool is_complex = IS_COMPLEX<T> || v.order() == 2;
    int exponent = -8 * Format<double>::BIAS, own_peak = v.n;
    double squares = 0, own_largest = -1, modulus = 0, sign = 0;
    Element phase = 0;

    if (has_no_vector(p))
        return;
    v.each_row([&](int k) {
        exponent = larger(exponent, exponent_of(v.get(p.order[k])) + p.direction * p.exponents[k]);
    });
    exponent = largest_in_block(exponent);
    const auto unbalanced = [&](int k) {
        return scaled(v.get(p.order[k]), p.direction * p.exponents[k] - exponent);
    };

    v.each_row([&](int k) {
        const Element x = unbalanced(k);
        const double square = real_dot(x, x);

        squares += square;
        if (square > own_largest || (square == own_largest && p.order[k] < own_peak))
            own_largest = square, own_peak = p.order[k], phase = x;
    });
    const double largest = largest_in_block(own_largest);
    const int peak = v.n - largest_in_block(own_largest == largest ? v.n - own_peak : 0);
    const double norm = std::sqrt(total_in_block(squares));
    phase = own_peak == peak ? conjugate(phase) * (1 / std::sqrt(largest)) : 0;
    const Element factor =
        (is_complex ? Element(total_in_block(phase.re), total_in_block(phase.im)) : 1) * (1 / norm);

    v.each_row([&](int k) {
        const int i = p.order[k];

        v.set(i, unbalanced(k) * factor);
        modulus = larger(modulus, std::hypot(v.get(i).re, v.get(i).im));
        sign += sign_weight(i) * v.get(i).re;
    });
    modulus = largest_in_block(modulus);
    if (is_complex && own_peak == peak && peak < v.n)
        v.set(peak, modulus);
    if (!IS_COMPLEX<T> && total_in_block(sign) < 0)
        v.each_row([&](int k) { v.set(p.order[k], Element(0) - v.get(p.order[k])); });
}

template <class T>
__global__ void cosine_kernel(Arguments<T> p)
{
    const Vector<T> u(p.t, p.u), v(p.t, p.v);
    double of_u = 0, of_v = 0;
    Element product = 0;

    if (has_no_vector(p))
        return;
    v.each_row([&](int i) {
        of_u += real_dot(u.get(i), u.get(i));
        of_v += real_dot(v.get(i), v.get(i));
        add_product(product, conjugate(u.get(i)), v.get(i));
    });
    const double sums[] = {total_in_block(product.re), total_in_block(product.im), total_in_block(of_u),
                           total_in_block(of_v)};
    if (thread_index() < v.order())
        p.cosines[block_index() + thread_index()] =
            Real<T>(std::hypot(sums[0], sums[1]) / std::sqrt(sums[2] * sums[3]));
}

template <class T>
struct Gathering {
    const int32_t *marks;
    View<T> from, to;
};

template <class T>
__global__ void gather_kernel(Gathering<T> p)
{
    const int mark = p.marks[block_index()];

    for (int i = thread_index(); mark && i < p.from.rows; i += LINE_THREADS)
        p.to(i, mark - 1) = p.from(i, block_index());
}

} // namespace

void normalize_by_largest(Call *call, Matrix t, Matrix v)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, by_largest_kernel<T>, block_for_each(t.cols),
               {view<T>(t), view<T>(v), {}, nullptr, nullptr, 0, nullptr});
    });
}

void finish_eigenvectors(Call *call, Matrix t, const Balancing *b, Side side, Matrix v)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, finish_kernel<T>, block_for_each(t.cols),
               {view<T>(t),
                view<T>(v),
                {},
                elements<int32_t>(b->order),
                elements<int32_t>(b->exponents),
                side == RIGHT ? 1 : -1,
                nullptr});
    });
}

void eigenvector_cosines(Call *call, Matrix t, Matrix u, Matrix v, Matrix cosines)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, cosine_kernel<T>, block_for_each(t.cols),
               {view<T>(t), view<T>(v), view<T>(u), nullptr, nullptr, 0, elements<Real<T>>(cosines)});
    });
}

void gather_marked_columns(Call *call, Matrix marks, Matrix from, Matrix to)
{
    with_scalar(from.type, [&]<class T>(T) {
        launch(call, gather_kernel<T>, block_for_each(from.cols),
               {elements<int32_t>(marks), view<T>(from), view<T>(to)});
    });
}
