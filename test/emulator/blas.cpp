// platform.h's matrix products, as plain loops that the sanitizers can see into.
#include <complex>

#include "streams.h"

struct Blas {
    int device;
};

namespace
{

template <class T>
T &stored(Matrix a, int64_t i, int64_t j)
{
    return reinterpret_cast<T *>(a.data)[i + j * a.ld];
}

template <class T>
T element(Matrix a, Op op, int64_t i, int64_t j)
{
    const T value = op == PLAIN ? stored<T>(a, i, j) : stored<T>(a, j, i);
    if constexpr (std::is_floating_point_v<T>)
        return value;
    else
        return op == ADJOINT ? std::conj(value) : value;
}

template <class Body>
Error queue_for(Stream *stream, const Blas *blas, Type type, Body body)
{
    if (blas->device != emulator::device_of(stream))
        emulator::reject("a product is queued with another device's handle");
    return emulator::queue(stream, LAUNCH_FAULT, [=] {
        if (is_complex(type))
            type == COMPLEX64 ? body(std::complex<float>{}) : body(std::complex<double>{});
        else
            type == REAL32 ? body(float{}) : body(double{});
    });
}

int64_t rows_of(Matrix a, Op op)
{
    return op == PLAIN ? a.rows : a.cols;
}

int64_t columns_of(Matrix a, Op op)
{
    return op == PLAIN ? a.cols : a.rows;
}

// As on the card, each real product of a complex one is rounded into the sum by itself.
template <class T>
void accumulate(T &sum, T a, T b)
{
    if constexpr (std::is_floating_point_v<T>)
        sum += a * b;
    else
        sum = {sum.real() + a.real() * b.real() - a.imag() * b.imag(),
               sum.imag() + a.real() * b.imag() + a.imag() * b.real()};
}

template <class T>
void multiply(const Product &p, Matrix a, Matrix b, Matrix c)
{
    using Real = decltype(std::abs(T()));
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t i = 0; i < c.rows; i++) {
            T sum = 0, &result = stored<T>(c, i, j);
            for (int64_t k = 0; k < columns_of(a, p.op_a); k++)
                accumulate(sum, element<T>(a, p.op_a, i, k), element<T>(b, p.op_b, k, j));
            result = Real(p.alpha) * sum + (p.beta == 0 ? T(0) : Real(p.beta) * result);
        }
}

// One column of b, or from the right one row.
template <class T>
void apply_triangle(const TriangularProduct &p, int64_t line)
{
    const bool right = p.side == RIGHT, upper = ((p.triangle == NON_UNIT_UPPER) == (p.op == PLAIN)) != right;
    const int64_t n = p.a.rows;
    const auto x = [&](int64_t i) -> T & {
        return right ? stored<T>(p.b, line, i) : stored<T>(p.b, i, line);
    };
    const auto a = [&](int64_t i, int64_t k) {
        return i == k && p.triangle == UNIT_LOWER ? T(1)
                                                  : element<T>(p.a, p.op, right ? k : i, right ? i : k);
    };

    for (int64_t step = 0; step < n; step++) {
        const int64_t i = upper == p.inverse ? n - 1 - step : step;
        T sum = 0;
        for (int64_t k = upper ? i + 1 : 0; k < (upper ? n : i); k++)
            accumulate(sum, a(i, k), x(k));
        x(i) = p.inverse ? (x(i) - sum) / a(i, i) : x(i) * a(i, i) + sum;
    }
}

} // namespace

Error blas_open(int device, Blas **blas)
{
    if (emulator::strikes(ALLOCATION_FAULT))
        return CARD_IS_FULL;
    *blas = static_cast<Blas *>(emulator::own(std::make_shared<Blas>(Blas{device})));
    return nullptr;
}

Error stream_gemm(Stream *stream, Blas *blas, const Product *product)
{
    const Product p = *product;
    if (rows_of(p.a, p.op_a) != p.c.rows || columns_of(p.b, p.op_b) != p.c.cols ||
        columns_of(p.a, p.op_a) != rows_of(p.b, p.op_b) || p.a.ld < p.a.rows || p.b.ld < p.b.rows)
        emulator::reject("the shapes of a product do not agree");
    return queue_for(stream, blas, p.c.type, [p]<class T>(T) {
        for (int64_t i = 0; i < p.count; i++)
            multiply<T>(p, rows(p.a, i * p.step_a, p.a.rows), rows(p.b, i * p.step_b, p.b.rows),
                        rows(p.c, i * p.step_c, p.c.rows));
    });
}

Error stream_triangular(Stream *stream, Blas *blas, const TriangularProduct *product)
{
    const TriangularProduct p = *product;
    if (p.a.rows != p.a.cols || p.a.rows != (p.side == RIGHT ? p.b.cols : p.b.rows))
        emulator::reject("the shapes of a triangular product do not agree");
    return queue_for(stream, blas, p.b.type, [p]<class T>(T) {
        for (int64_t line = 0; line < (p.side == RIGHT ? p.b.rows : p.b.cols); line++)
            apply_triangle<T>(p, line);
    });
}
