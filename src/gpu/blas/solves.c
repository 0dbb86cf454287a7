#include "solves.h"

/* A block of rows takes in all the finished ones at its turn, so the first blocks leave soon. */
void solve_and_send(Call *call, Triangle triangle, Op op, Matrix a, Matrix b, HostMatrix home)
{
    const bool is_forward = works_forward(&(TriangularProduct){LEFT, triangle, .op = op});
    const int64_t n = a.rows, height = TUNED(solve_rows) * divide_up(TUNED(solve_rows), b.cols);

    for (int64_t done = 0; done < n; done += height) {
        const int64_t count = min(height, n - done);
        const int64_t i = is_forward ? done : n - done - count, finished = is_forward ? 0 : n - done;
        const Matrix own = rows(b, i, count);

        if (done > 0)
            gemm(call, op, PLAIN, -1,
                 op == PLAIN ? block(a, i, finished, count, done) : block(a, finished, i, done, count),
                 rows(b, finished, done), 1, own);
        solve_triangle(call, LEFT, triangle, op, block(a, i, i, count, count), own);
        download(call, own, host_block(home, i, 0, count, b.cols), WHOLE);
    }
}

/* Each run pays for all the leaves, so it is no narrower than the matrix. */
void solve_in_runs(Call *call, const Problem *p, Solver *solve, const void *factors, Matrix b)
{
    const int64_t width = max(TUNED(solve_columns), b.rows);

    await_upload(call, last_upload(call));
    for (int64_t j = 0; j < b.cols; j += width) {
        const Matrix run = columns(b, j, min(width, b.cols - j));
        solve(call, p, factors, run, host_block(host_operand(p, "b"), 0, j, run.rows, run.cols));
    }
}
