// platform.h's matrix products, as plain loops that the sanitizers can see into.
#include <complex>

#include "streams.h"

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
Error queue_for(Stream *stream, Type type, Body body)
{
    return emulator::queue(stream, [=] {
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

template <class T>
void multiply(const Product &p, Matrix a, Matrix b, Matrix c)
{
    using Real = decltype(std::abs(T()));
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t i = 0; i < c.rows; i++) {
            T sum = 0, &result = stored<T>(c, i, j);
            for (int64_t k = 0; k < columns_of(a, p.op_a); k++)
                sum += element<T>(a, p.op_a, i, k) * element<T>(b, p.op_b, k, j);
            result = Real(p.alpha) * sum + (p.beta == 0 ? T(0) : Real(p.beta) * result);
        }
}

template <class T>
void substitute(Triangle triangle, Op op, Matrix a, T *x)
{
    const bool backwards = (triangle == NON_UNIT_UPPER) == (op == PLAIN);
    for (int64_t step = 0; step < a.rows; step++) {
        const int64_t i = backwards ? a.rows - 1 - step : step, first = backwards ? i + 1 : 0;
        for (int64_t k = first; k < first + step; k++)
            x[i] -= element<T>(a, op, i, k) * x[k];
        if (triangle == NON_UNIT_UPPER)
            x[i] /= element<T>(a, op, i, i);
    }
}

} // namespace

Error blas_open(Blas **)
{
    return nullptr;
}

Error stream_gemm(Stream *stream, Blas *, const Product *product)
{
    const Product p = *product;
    if (rows_of(p.a, p.op_a) != p.c.rows || columns_of(p.b, p.op_b) != p.c.cols ||
        columns_of(p.a, p.op_a) != rows_of(p.b, p.op_b) || p.a.ld < p.a.rows || p.b.ld < p.b.rows)
        emulator::reject("the shapes of a product do not agree");
    return queue_for(stream, p.c.type, [p]<class T>(T) {
        for (int64_t i = 0; i < p.count; i++)
            multiply<T>(p, rows(p.a, i * p.step_a, p.a.rows), rows(p.b, i * p.step_b, p.b.rows),
                        rows(p.c, i * p.step_c, p.c.rows));
    });
}

Error stream_trsm(Stream *stream, Blas *, Triangle triangle, Op op, Matrix a, Matrix b)
{
    return queue_for(stream, b.type, [=]<class T>(T) {
        for (int64_t j = 0; j < b.cols; j++)
            substitute(triangle, op, a, &stored<T>(b, 0, j));
    });
}
