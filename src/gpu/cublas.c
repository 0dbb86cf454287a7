/* platform.h's matrix products on cuBLAS. One handle serves every stream, since one thread queues all of
 * them. */
#include <cublas_v2.h>

#include "cuda_stream.h"

static cublasHandle_t handle;

static Error text(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ? NULL : cublasGetStatusString(status);
}

Error blas_open(void)
{
    return text(cublasCreate(&handle));
}

static cublasStatus_t select_stream(Stream *stream)
{
    const cublasStatus_t status = cublasSetStream(handle, stream->handle);
    return status ? status : cublasSetWorkspace(handle, stream->blas_workspace, BLAS_WORKSPACE_BYTES);
}

static cublasOperation_t operation(Op op)
{
    return op == PLAIN ? CUBLAS_OP_N : CUBLAS_OP_C;
}

Error stream_gemm(Stream *stream, const Product *p)
{
    const int64_t depth = p->op_a == PLAIN ? p->a.cols : p->a.rows;
    const double *a = (const double *)p->a.data, *b = (const double *)p->b.data;
    double *c = (double *)p->c.data;
    const cublasStatus_t status = select_stream(stream);

    if (status)
        return text(status);
    if (p->count == 1)
        return text(cublasDgemm_64(handle, operation(p->op_a), operation(p->op_b), p->c.rows, p->c.cols,
                                   depth, &p->alpha, a, p->a.ld, b, p->b.ld, &p->beta, c, p->c.ld));
    return text(cublasDgemmStridedBatched_64(handle, operation(p->op_a), operation(p->op_b), p->c.rows,
                                             p->c.cols, depth, &p->alpha, a, p->a.ld, p->step_a, b, p->b.ld,
                                             p->step_b, &p->beta, c, p->c.ld, p->step_c, p->count));
}

Error stream_trsm(Stream *stream, Op op, Matrix r, Matrix b)
{
    const double one = 1;
    const cublasStatus_t status = select_stream(stream);

    if (status)
        return text(status);
    return text(cublasDtrsm_64(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, operation(op),
                               CUBLAS_DIAG_NON_UNIT, b.rows, b.cols, &one, (const double *)r.data, r.ld,
                               (double *)b.data, b.ld));
}
