#include "block_cyclic.h"

#include "gpu/blas/blas.h"

void collect(Call *call, const BlockCyclic *a, int64_t i, int64_t j, Matrix to)
{
    for (int64_t done = 0; done < to.cols;) {
        const Matrix run = run_from(a, j + done, j + to.cols);
        copy(call, rows(run, i, to.rows), columns(to, done, run.cols));
        done += run.cols;
    }
}

void take_own_columns(Call *call, Matrix from, const BlockCyclic *a, int device)
{
    for (int64_t j = device * a->width; j < a->cols; j += a->devices * a->width) {
        const Matrix run = run_from(a, j, a->cols);
        copy(call, columns(from, j, run.cols), run);
    }
}

/* The rows above the part stay as they are. */
static int64_t top_of(Part part, int64_t j)
{
    return part.lowest < 0 ? 0 : j;
}

Ticket upload_run(Call *call, HostMatrix from, const BlockCyclic *a, int64_t j, Part part)
{
    const Matrix run = corner(run_from(a, j, a->cols), top_of(part, j), 0);
    return upload(on_device(call, owner_of(a, j)), host_block(from, top_of(part, j), j, run.rows, run.cols),
                  run, part);
}

void download_runs(Call *call, const BlockCyclic *a, HostMatrix to, int64_t first, int64_t end, Part part)
{
    for (int64_t j = first; j < end;) {
        const Matrix run = corner(run_from(a, j, end), top_of(part, j), 0);
        download(on_device(call, owner_of(a, j)), run, host_block(to, top_of(part, j), j, run.rows, run.cols),
                 part);
        j += run.cols;
    }
}
