#include "blas.h"

static void multiply(Call *call, const Product *product)
{
    if (!failed(call) && !is_empty(product->c))
        check(call, stream_gemm(stream_of(call), blas_of(call), product));
}

void gemm_with_factors(Call *call, Op op_a, Op op_b, Factor alpha, Matrix a, Matrix b, Factor beta, Matrix c)
{
    multiply(call, &(Product){op_a, op_b, alpha, beta, a, b, c, .count = 1});
}

void gemm(Call *call, Op op_a, Op op_b, double alpha, Matrix a, Matrix b, double beta, Matrix c)
{
    gemm_with_factors(call, op_a, op_b, (Factor){alpha, 0}, a, b, (Factor){beta, 0}, c);
}

void gemm_in_parts(Call *call, Matrix a, Matrix b, int64_t height, Matrix parts)
{
    multiply(call, &(Product){ADJOINT,
                              PLAIN,
                              {1, 0},
                              {0, 0},
                              rows(a, 0, height),
                              rows(b, 0, height),
                              columns(parts, 0, b.cols),
                              .count = parts.cols / b.cols,
                              .step_a = height,
                              .step_b = height,
                              .step_c = parts.ld * b.cols});
}

/* On several streams, the next strip's blocks fill the multiprocessors that a strip's last wave leaves idle.
 */
void update_lower_runs(Call *call, Matrix x, Op op, Matrix y, Matrix c, int64_t width, int every)
{
    const int64_t most = TUNED(update_strip), strips = divide_up(c.cols, most);
    const int own = call == on_stream(call, FOREGROUND) ? FOREGROUND : FIRST_BACKGROUND;
    const int end = (int)min(own + strips, STREAMS);

    for (int i = own + 1; i < end; i++)
        follow(on_stream(call, i), call);
    for (int64_t strip = 0; strip < strips; strip++) {
        const int64_t j = strip * most, b = min(most, c.cols - j), top = j / width * width * every;
        gemm(on_stream(call, own + (int)(strip % (STREAMS - own))), PLAIN, op, -1, corner(x, top, 0),
             rows(y, j, b), 1, block(c, top, j, c.rows - top, b));
    }
    for (int i = own + 1; i < end; i++)
        follow(call, on_stream(call, i));
}

void update_lower(Call *call, Matrix x, Op op, Matrix y, Matrix c)
{
    if (call == on_stream(call, FOREGROUND) && op != PLAIN && is_shallow_update(call, y, c))
        shallow_update(call, x, y, c);
    else
        update_lower_runs(call, x, op, y, c, 1, 1);
}
