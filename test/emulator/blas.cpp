// platform.h's matrix products, as plain loops that the sanitizers can see into.
#include "streams.h"

namespace
{

double &at(Matrix a, Op op, int64_t i, int64_t j)
{
    return reinterpret_cast<double *>(a.data)[op == PLAIN ? i + j * a.ld : j + i * a.ld];
}

int64_t rows_of(Matrix a, Op op)
{
    return op == PLAIN ? a.rows : a.cols;
}

int64_t columns_of(Matrix a, Op op)
{
    return op == PLAIN ? a.cols : a.rows;
}

void multiply(const Product &p, Matrix a, Matrix b, Matrix c)
{
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t i = 0; i < c.rows; i++) {
            double sum = 0;
            for (int64_t k = 0; k < columns_of(a, p.op_a); k++)
                sum += at(a, p.op_a, i, k) * at(b, p.op_b, k, j);
            at(c, PLAIN, i, j) = p.alpha * sum + (p.beta == 0 ? 0 : p.beta * at(c, PLAIN, i, j));
        }
}

void substitute(Op op, Matrix r, double *x)
{
    for (int64_t step = 0; step < r.rows; step++) {
        const int64_t i = op == PLAIN ? r.rows - 1 - step : step, first = op == PLAIN ? i + 1 : 0;
        for (int64_t k = first; k < first + step; k++)
            x[i] -= at(r, op, i, k) * x[k];
        x[i] /= at(r, op, i, i);
    }
}

} // namespace

Error blas_open()
{
    return nullptr;
}

Error stream_gemm(Stream *stream, const Product *product)
{
    const Product p = *product;
    if (rows_of(p.a, p.op_a) != p.c.rows || columns_of(p.b, p.op_b) != p.c.cols ||
        columns_of(p.a, p.op_a) != rows_of(p.b, p.op_b) || p.a.ld < p.a.rows || p.b.ld < p.b.rows)
        emulator::reject("the shapes of a product do not agree");
    return emulator::queue(stream, [p] {
        for (int64_t i = 0; i < p.count; i++)
            multiply(p, rows(p.a, i * p.step_a, p.a.rows), rows(p.b, i * p.step_b, p.b.rows),
                     rows(p.c, i * p.step_c, p.c.rows));
    });
}

Error stream_trsm(Stream *stream, Op op, Matrix r, Matrix b)
{
    return emulator::queue(stream, [=] {
        for (int64_t j = 0; j < b.cols; j++)
            substitute(op, r, &at(b, PLAIN, 0, j));
    });
}
