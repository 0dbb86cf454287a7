/* Costs of the nonsymmetric eigenproblem. All are on geev's curve, as the shares that they have in it. */
#include "contract/host_matrix.h"
#include "description/description.h"
#include "routines/numbers.h"

/* On so many active rows, with so many flops for each n^3, and so many matrices moved. */
static Cost step_cost(const Problem *p, Rates rates, int64_t rows, int64_t flops, int64_t matrices)
{
    return predict(
        p->type, rates,
        (Work){volume(flops, rows, rows, p->n), times(rows, rows), volume(matrices, p->n, p->n, 1), rows});
}

static int64_t active_rows(const Problem *p)
{
    return option(p, "ihi") ? option(p, "ihi") - option(p, "ilo") + 1 : p->n;
}

static Cost reduction_cost(const Problem *p, int64_t matrices)
{
    const Rates rates = {ROUTINE_geev, .cpu_rate = 50, .cpu_per_element = 30, .gpu_rate = 3600,
                         .gpu_per_step = 7000};
    return step_cost(p, rates, active_rows(p), 3, matrices);
}

/* Each of T and Z takes about as many flops as the eigenvalues. */
static Cost iteration_cost(const Problem *p, int64_t t_and_z, int64_t matrices)
{
    const Rates rates = {ROUTINE_geev, .cpu_rate = 300, .cpu_per_element = 500, .gpu_rate = 19000,
                         .gpu_per_step = 52000};
    return step_cost(p, rates, active_rows(p), 7 * (1 + t_and_z), matrices);
}

/* The GPU solves for all vectors, however few are wanted. */
static Cost vectors_cost(const Problem *p, int64_t matrices)
{
    const Rates rates = {ROUTINE_geev, .cpu_rate = 15, .cpu_per_element = 20, .gpu_rate = 10000,
                         .gpu_per_step = 2300};
    const int64_t left = operand(p, "vl").cols, right = operand(p, "vr").cols;
    Cost cost = step_cost(p, rates, left + right > 0 ? p->n : 0, (left > 0) + (right > 0), matrices);

    cost.cpu = times(cost.cpu / p->n, max(left, right));
    return cost;
}

/* The operands of order n that are read, and those that are written. */
static int64_t moved_matrices(const Problem *p)
{
    int64_t count = 0;

    for (const Operand *a = p->operands; a < p->operands + p->operand_count; a++)
        count += a->cols > 1 ? (a->intent & READ) + (a->intent & WRITTEN) / WRITTEN : 0;
    return count;
}

static Cost gehrd_cost(const Problem *p)
{
    return reduction_cost(p, moved_matrices(p));
}

static Cost hseqr_cost(const Problem *p)
{
    return iteration_cost(p, (option(p, "job") == 'S') + (option(p, "compz") != 'N'), moved_matrices(p));
}

static Cost trevc3_cost(const Problem *p)
{
    return vectors_cost(p, moved_matrices(p));
}

/* With half of the eigenvalues selected at random. LAPACK exchanges them one by one, on one core. */
static Cost trsen_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_geev, .cpu_rate = 4, .cpu_per_element = 20, .gpu_rate = 3000,
                         .gpu_per_step = 4500};
    return step_cost(p, rates, p->n, 1 + (option(p, "compq") == 'V'), moved_matrices(p));
}

static Cost driver_cost(const Problem *p)
{
    const bool has_z = operand(p, "vl").cols + operand(p, "vr").cols + operand(p, "vs").cols > 0;
    const bool has_t = has_z || operand(p, "a").intent & WRITTEN;

    return add_costs(add_costs(reduction_cost(p, moved_matrices(p)), iteration_cost(p, has_t + has_z, 0)),
                     vectors_cost(p, 0));
}

/* A caller can see that LAPACK has worked in A, and SciPy's tests look. So A(1, 1) takes the first
 * eigenvalue.
 */
static void mark_as_used(Arguments arguments, int index, const Problem *p, int64_t found)
{
    (void)found;
    if (!(operand(p, "a").intent & WRITTEN))
        memcpy(arguments.at[index], first_element(host_operand(p, "w")), (size_t)element_size(p->type));
}

#include "description/tables.h"

#include "routines/nonsymmetric.def"
