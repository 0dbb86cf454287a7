#include "factored_q.h"

#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

FactoredQ carve_factored_q_as(Call *call, Matrix v, Matrix tau, int64_t width, int64_t run)
{
    return (FactoredQ){.v = v,
                       .tau = tau,
                       .gram = scratch(call, v.type, width, v.cols),
                       .t = scratch(call, v.type, width, v.cols),
                       .exponents = scratch(call, INT32, 2, 1),
                       .work = carve_reflector_work(call, v.type, width, v.rows, max(run, width)),
                       .run = run};
}

int64_t product_panel_width(int64_t k, int64_t n)
{
    return max(min(min(k, n) >= TUNED(multiply_wide_from) ? TUNED(qr_wide_block) : TUNED(qr_block), k), 1);
}

FactoredQ carve_factored_q(Call *call, Matrix v, Matrix tau, int64_t n)
{
    const int64_t width = product_panel_width(v.cols, n);
    const int64_t run = max(TUNED(multiply_columns), round_up(divide_up(n, MOST_RUNS), width));

    return carve_factored_q_as(call, v, tau, width, min(run, n));
}

Matrix run_of(const FactoredQ *q, Matrix c, int64_t j)
{
    const int64_t left = c.cols - j;
    const bool begins_last = j > 0 && j % q->run == 0 && left <= q->run;

    return columns(c, j, min(left, begins_last ? divide_up(q->run, 2) : q->run));
}

/* The error grows with a panel's width and with the grading. LAPACK takes blocks as wide as our leaves, and
 * goes one by one if there is only one such block. */
static int64_t safe_width(Call *call, const FactoredQ *q, int64_t k)
{
    enum { MOST_FOR_WIDE_PANELS = 6 };
    const int64_t sample = min(min(GRADING_SAMPLE, q->v.cols), q->v.rows / 2);

    if (k <= TUNED(qr_leaf))
        return 1;
    const int grading = grading_of(call, corner(columns(q->v, 0, sample), sample, 0), true, q->exponents);
    if (grading <= MOST_FOR_WIDE_PANELS)
        return q->t.rows;
    return grading <= MOST_ROW_GRADING ? TUNED(qr_block) : TUNED(qr_leaf);
}

void narrow_for_accuracy(Call *call, FactoredQ *q, int64_t k)
{
    q->gram.rows = q->t.rows = min(q->t.rows, safe_width(call, q, k));
}

static Matrix panel_at(const FactoredQ *q, int64_t j)
{
    return block(q->v, j, j, q->v.rows - j, min(q->t.rows, q->v.cols - j));
}

void form_some_factors(Call *call, const FactoredQ *q, Range reflectors)
{
    const int64_t first = reflectors.first, count = reflectors.end - first;

    for (int64_t j = first; j < reflectors.end; j += q->t.rows) {
        const Matrix v = panel_at(q, j);
        set_upper_to_identity(call, rows(v, 0, v.cols));
        inner_products(call, v, v, block(q->gram, 0, j, v.cols, v.cols), &q->work);
    }
    if (count > 0)
        form_triangular_factors(call, rows(q->tau, first, count), corner(q->gram, 0, first),
                                columns(q->t, first, count));
}

void form_factors(Call *call, const FactoredQ *q)
{
    form_some_factors(call, q, (Range){0, q->v.cols});
}

static void apply_panel(Call *call, const FactoredQ *q, Op op, int64_t j, Matrix c)
{
    const Matrix v = panel_at(q, j);
    apply_part_of_q(call, op, q->earlier + j, v, block(q->t, 0, j, v.cols, v.cols), corner(c, j, 0),
                    &q->work);
}

void multiply_by_q(Call *call, const FactoredQ *q, Op op, Matrix c)
{
    const int64_t panels = divide_up(q->v.cols, q->t.rows);

    for (int64_t j = 0; j < c.cols; j += q->run)
        for (int64_t i = 0; i < panels; i++)
            apply_panel(call, q, op, (op == ADJOINT ? i : panels - 1 - i) * q->t.rows,
                        columns(c, j, min(q->run, c.cols - j)));
}

/* A panel changes no column of the identity that comes before it. */
void generate_q(Call *call, const FactoredQ *q, int64_t first, Matrix c)
{
    const int64_t width = q->t.rows;

    for (int64_t j = round_up(min(first + c.cols, q->v.cols), width) - width; j >= 0; j -= width)
        apply_panel(call, q, PLAIN, j, corner(c, 0, max(j - first, 0)));
}
