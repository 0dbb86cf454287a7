/* Costs of level-3 BLAS. */
#include "description/description.h"
#include "routines/numbers.h"

/* A short column takes the copy threads as long as one of this many bytes. */
enum { LEAST_COLUMN_BYTES = 512 };

static int64_t moved_elements(const Problem *p)
{
    int64_t moved = 0;

    for (const Operand *a = p->operands; a < p->operands + p->operand_count; a++) {
        const int64_t rows =
            a->part.lowest == -UNBOUNDED && a->part.highest == UNBOUNDED ? a->rows : a->rows / 2;
        const int ways = (a->intent & READ ? 1 : 0) + (a->intent & WRITTEN ? 1 : 0);
        moved = plus(moved, volume(ways, max(rows, LEAST_COLUMN_BYTES / element_size(p->type)), a->cols, 1));
    }
    return moved;
}

/* The CPU's time in memory is left out, so a thin product stays there unless its flops alone pay for the
 * transfers. */
static Cost product_cost(const Problem *p, int curve, int64_t flops, int64_t steps)
{
    const Rates rates = {curve, .cpu_rate = 500, .gpu_rate = 55000, .gpu_per_step = 120};
    const bool has_product = operand(p, "a").intent & READ;

    return predict(p->type, rates, (Work){has_product ? flops : 0, 0, moved_elements(p), steps});
}

static Cost gemm_cost(const Problem *p)
{
    return product_cost(p, ROUTINE_gemm, volume(2, p->m, p->n, p->k), 0);
}

static Cost symm_cost(const Problem *p)
{
    return product_cost(p, ROUTINE_gemm, volume(2, p->m, p->n, is_right(p) ? p->n : p->m), 0);
}

static Cost update_cost(const Problem *p)
{
    return product_cost(p, ROUTINE_gemm, volume(p->routine == ROUTINE_syr2k ? 2 : 1, p->n, p->n, p->k), 0);
}

static Cost trsm_cost(const Problem *p)
{
    const int64_t order = is_right(p) ? p->n : p->m;
    return product_cost(p, ROUTINE_trsm, volume(1, p->m, p->n, order), order);
}

#include "description/tables.h"

#include "routines/blas.def"
