/* Costs and workspaces of the singular value decomposition, and of least squares that reveal the rank. */
#include "contract/host_matrix.h"
#include "contract/singular.h"
#include "description/description.h"
#include "routines/numbers.h"

/* The shapes from which LAPACK begins with a QR or LQ factorization. */

static bool factors_first(int64_t m, int64_t n)
{
    return max(m, n) >= min(m, n) * 8 / 5;
}

static bool gesdd_factors_first(int64_t m, int64_t n, bool is_complex)
{
    return max(m, n) >= (is_complex ? min(m, n) * 17 / 9 : min(m, n) * 11 / 6);
}

/* 2 k^2 (l - k/3) */
static int64_t qr_flops(int64_t k, int64_t l)
{
    return volume(2, k, k, l - k / 3);
}

/* On the CPU half of the flops wait for memory, and so do all that the GPU has in one stage. */
static Cost in_one_stage(const Problem *p, int64_t sides, int64_t moved)
{
    const Rates rates = {ROUTINE_gebrd, .cpu_rate = 50, .cpu_per_element = 6, .gpu_rate = 1500,
                         .gpu_per_step = 7000};
    const int64_t k = min(p->m, p->n), elements = times(p->m, p->n);

    return predict(p->type, rates,
                   (Work){times(sides, qr_flops(k, max(p->m, p->n))), times(sides, elements),
                          times(moved, elements), sides * k});
}

static Cost gebrd_cost(const Problem *p)
{
    return in_one_stage(p, 2, 2);
}

static Cost geqp3_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_gebrd, .cpu_rate = 120, .gpu_rate = 20000};
    const int64_t moved = volume(2, max(p->m, p->n), p->nrhs, 1);

    return add_costs(in_one_stage(p, 1, 2),
                     predict(p->type, rates, (Work){volume(2, moved, min(p->m, p->n), 1), .moved = moved}));
}

/* A QR factorization if it pays, the reduction, and products with so many elements of the vectors. */
static Cost decomposition_cost(const Problem *p, int64_t vectors)
{
    const int curve = vectors > 0 ? ROUTINE_gesdd : ROUTINE_gebrd;
    const Rates reduction = {curve, .cpu_rate = 50, .cpu_per_element = 30, .gpu_rate = 12000,
                             .gpu_per_step = 14000};
    const Rates factorization = {curve, .cpu_rate = 120, .cpu_per_element = 3, .gpu_rate = 30000,
                                 .gpu_per_step = 2500};
    const Rates products = {curve, .cpu_rate = 200, .cpu_per_element = 80, .gpu_rate = 25000,
                            .gpu_per_step = 2000};
    const int64_t k = min(p->m, p->n), l = max(p->m, p->n), height = factors_first(k, l) ? k : l;
    const int64_t elements = times(l, plus(k, 2 * p->nrhs));
    const Cost reduced =
        predict(p->type, reduction, (Work){times(2, qr_flops(k, height)), times(k, k), elements, k});
    const Cost factored = predict(p->type, factorization,
                                  height < l ? (Work){qr_flops(k, l), elements, .steps = k} : (Work){0});

    return add_costs(add_costs(reduced, factored),
                     predict(p->type, products,
                             (Work){volume(4, vectors, k, 1), min(vectors, volume(2, k, k, 1)), vectors,
                                    vectors > 0 ? k : 0}));
}

static int64_t elements_of(HostMatrix a)
{
    return times(a.rows, a.cols);
}

static Cost gesdd_cost(const Problem *p)
{
    return decomposition_cost(
        p, plus(elements_of(singular_vectors(p, false)), elements_of(singular_vectors(p, true))));
}

/* QR iteration rotates each side's vectors, in about a nanosecond for each k^3. */
static Cost gesvd_cost(const Problem *p)
{
    const int64_t k = min(p->m, p->n),
                  sides = (singular_vectors(p, false).cols > 0) + (singular_vectors(p, true).cols > 0);
    Cost cost = gesdd_cost(p);

    cost.serial = option(p, "range") ? 0 : volume(sides, k, k, k);
    return cost;
}

static Cost gelsd_cost(const Problem *p)
{
    return decomposition_cost(p, 0);
}

static Cost gelss_cost(const Problem *p)
{
    return gesvd_cost(p);
}

static Cost bdsdc_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_ormqr, .cpu_rate = 300, .cpu_per_element = 20, .gpu_rate = 35000,
                         .gpu_per_step = 2000};
    const int64_t square = times(p->n, p->n), sides = wants_singular_vectors(p) ? 2 : 0;

    return predict(
        p->type, rates,
        (Work){volume(sides, square, p->n, 1), times(1 + sides, square), times(sides, square), p->n});
}

/* The least lengths that LAPACK checks, which are at most those that it documents. */

static int64_t gesdd_length(int64_t jobz, int64_t m, int64_t n, bool is_complex)
{
    const int64_t k = min(m, n), l = max(m, n), square = times(k, k);
    const int64_t merges = is_complex ? 0 : jobz == 'N' ? 7 * k : plus(times(3, square), 4 * k);
    const int64_t over = jobz == 'O' ? square : 0;

    if (k == 0)
        return 1;
    if (!gesdd_factors_first(m, n, is_complex))
        return is_complex ? plus(2 * k + l, over) : plus(3 * k, max(l, plus(merges, over)));
    if (jobz == 'N')
        return is_complex ? 3 * k : 8 * k;
    return plus(plus(square, over), max(plus(merges, 3 * k), jobz == 'A' ? k + l : 0));
}

static int64_t gesdd_real_length(int64_t jobz, int64_t m, int64_t n)
{
    const int64_t k = min(m, n);
    return times(k, jobz == 'N' ? 7 : max(5 * k + 7, 2 * (m + n) + 1));
}

/* The job is that for the longer vectors. */
static int64_t gesvd_length(int64_t job, int64_t m, int64_t n, bool is_complex)
{
    const int64_t k = min(m, n), l = job == 'N' && factors_first(m, n) ? k : max(m, n);
    return k == 0 ? 1 : is_complex ? 2 * k + l : max(3 * k + l, 5 * k);
}

static int64_t gesvdx_length(int64_t m, int64_t n, bool is_complex)
{
    const int64_t k = min(m, n), l = max(m, n);

    if (factors_first(m, n))
        return times(k, is_complex ? k + 5 : 3 * k + 20);
    return is_complex ? 3 * k + l : max(times(k, 2 * k + 19), 4 * k + l);
}

static int64_t bits_in(int64_t n)
{
    return n > 0 ? 64 - __builtin_clzll((uint64_t)n) : 0;
}

enum { UNDIVIDED_ORDER = 25 }; /* up to which LAPACK uses QR iteration */

static int64_t merge_levels(int64_t k)
{
    return k > UNDIVIDED_ORDER ? bits_in(k / (UNDIVIDED_ORDER + 1)) : 2 * k > UNDIVIDED_ORDER + 1;
}

/* The longer side of the matrix that least squares reduce. */
static int64_t reduced_length(int64_t m, int64_t n)
{
    return m >= n && factors_first(m, n) ? n : max(m, n);
}

static int64_t gelsd_length(int64_t m, int64_t n, int64_t nrhs, bool is_complex)
{
    const int64_t k = min(m, n);
    const int64_t merges = plus(times(k, plus(9 + 2 * UNDIVIDED_ORDER + 8 * merge_levels(k), nrhs)),
                                (UNDIVIDED_ORDER + 1) * (UNDIVIDED_ORDER + 1));

    if (k == 0)
        return 1;
    return is_complex ? plus(2 * k, max(reduced_length(m, n), times(k, nrhs)))
                      : plus(3 * k, max(m >= n ? reduced_length(m, n) : m, merges));
}

static int64_t gelss_length(int64_t m, int64_t n, int64_t nrhs, bool is_complex)
{
    const int64_t k = min(m, n);
    return k == 0       ? 1
           : is_complex ? 2 * k + max(max(m, n), nrhs)
                        : max(3 * k + max(reduced_length(m, n), nrhs), 5 * k);
}

/* No vector fails to converge. */
static void fill_with_zeros(Arguments arguments, int index, const Problem *p, int64_t found)
{
    (void)p;
    for (int64_t i = 0; i < found; i++)
        set_integer(arguments, index, i, 0);
}

/* A caller can see that LAPACK has worked in A, and SciPy's tests look. So A(1, 1) takes the first singular
 * value. */
static void mark_as_used(Arguments arguments, int index, const Problem *p, int64_t found)
{
    const Operand s = operand(p, "s");

    if (option(p, "in_a") || (s.intent & FOUND_ROWS && found == 0))
        return;
    memcpy(arguments.at[index], first_element(host_view(s)), (size_t)element_size(s.type));
}

#include "description/tables.h"

#include "routines/svd.def"
