/* Costs, workspaces and integer results of the Hermitian eigenproblem, and of its reduction to tridiagonal
 * form. */
#include "description/description.h"
#include "routines/numbers.h"

static const Rates sytrd_rates = {ROUTINE_sytrd, .cpu_rate = 80, .cpu_per_element = 8, .gpu_rate = 2800,
                                  .gpu_per_step = 1800};

static Cost sytrd_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n);
    return predict(p->type, sytrd_rates, (Work){volume(4, square, p->n, 1) / 3, square / 2, square, p->n});
}

/* Each column multiplies the rest of the matrix by a vector, which is the slower half of sytrd's flops. */
static Cost latrd_cost(const Problem *p)
{
    const int64_t middle = p->n - p->nb / 2, panel = times(p->n, p->nb);
    const int64_t moved = plus(times(p->n, p->n) / 2, times(2, panel));
    return predict(p->type, sytrd_rates,
                   (Work){volume(3, middle, middle, p->nb), panel, moved, times(2, p->nb)});
}

/* The reduction, and then products with the vectors and with B. Eigenvalues alone are mostly the reduction.
 */
static Cost syevd_cost(const Problem *p)
{
    const Rates reduction = {wants_vectors(p) ? ROUTINE_syevd : ROUTINE_sytrd, .cpu_rate = 80,
                             .cpu_per_element = 20, .gpu_rate = 8000, .gpu_per_step = 2800};
    const Rates products = {reduction.curve, .cpu_rate = 300, .cpu_per_element = 60, .gpu_rate = 35000,
                            .gpu_per_step = 1500};
    const int64_t n = p->n, square = times(n, n), m = most_eigenvalues(p);
    const int64_t vectors = wants_vectors(p) ? times(n, m) : 0, generalized = option(p, "itype") ? square : 0;
    const int64_t flops = plus(volume(2, generalized, n, 1), volume(4, vectors, n, 1));

    return add_costs(
        predict(p->type, reduction, (Work){volume(4, square, n, 1) / 3, square / 2, square / 2, n}),
        predict(p->type, products,
                (Work){flops, vectors, plus(vectors, generalized),
                       times(wants_vectors(p) + (option(p, "itype") > 0), n)}));
}

/* QR iteration rotates the vectors, in about a nanosecond for each n^3. */
static Cost qr_iteration_cost(const Problem *p)
{
    Cost cost = syevd_cost(p);
    cost.serial =
        volume(wants_vectors(p) && option(p, "range") != 'V' && option(p, "range") != 'I', p->n, p->n, p->n);
    return cost;
}

static Cost sygst_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_ormqr, .cpu_rate = 200, .cpu_per_element = 4, .gpu_rate = 15000,
                         .gpu_per_step = 700};
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){times(square, p->n), square, times(3, square / 2), p->n});
}

static Cost stedc_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_ormqr, .cpu_rate = 300, .cpu_per_element = 20, .gpu_rate = 35000,
                         .gpu_per_step = 1500};
    const int64_t square = times(p->n, p->n), matrices = wants_vectors(p) + (option(p, "compz") == 'V');
    return predict(
        p->type, rates,
        (Work){volume(matrices * matrices, square, p->n, 1), square, times(matrices, square), p->n});
}

typedef struct {
    int64_t work, rwork, iwork;
} Lengths;

/* a + b n + c n^2 */
static int64_t quadratic(int64_t n, int64_t a, int64_t b, int64_t c)
{
    return plus(plus(a, times(b, n)), volume(c, n, n, 1));
}

static Lengths syevd_lengths(int64_t jobz, int64_t n, bool has_rwork)
{
    if (n <= 1)
        return (Lengths){1, 1, 1};
    if (jobz != 'V')
        return (Lengths){quadratic(n, 1, has_rwork ? 1 : 2, 0), n, 1};
    return (Lengths){has_rwork ? quadratic(n, 0, 2, 1) : quadratic(n, 1, 6, 2), quadratic(n, 1, 5, 2),
                     quadratic(n, 3, 5, 0)};
}

/* A complex routine has in RWORK what a real one has in WORK. */
static Lengths stedc_lengths(int64_t compz, int64_t n, bool has_rwork)
{
    enum { UNDIVIDED_ORDER = 25 }; /* up to which LAPACK uses QR iteration */
    Lengths least = {1, 2 * (n - 1), 1};

    if (n <= 1 || compz == 'N')
        return (Lengths){1, 1, 1};
    if (n > UNDIVIDED_ORDER) {
        const int64_t levels = 64 - __builtin_clzll((uint64_t)n - 1);
        least = compz == 'V' ? (Lengths){times(n, n), quadratic(n, 1, 3 + 2 * levels, 4),
                                         quadratic(n, 6, 6 + 5 * levels, 0)}
                             : (Lengths){1, quadratic(n, 1, 4, has_rwork ? 2 : 1), quadratic(n, 3, 5, 0)};
    }
    least.work = has_rwork ? least.work : least.rwork;
    return least;
}

/* No vector fails to converge. */
static void fill_ifail(Arguments arguments, int index, const Problem *p, int64_t found)
{
    for (int64_t i = 0; i < found && wants_vectors(p); i++)
        set_integer(arguments, index, i, 0);
}

/* LAPACK sets ISUPPZ only if all vectors are asked for, and some callers pass none otherwise. */
static void fill_isuppz(Arguments arguments, int index, const Problem *p, int64_t found)
{
    const bool has_supports = wants_vectors(p) && option(p, "range") != 'V' && found == p->n;

    for (int64_t i = 0; i < 2 * p->n && has_supports; i++)
        set_integer(arguments, index, i, i % 2 ? p->n : 1);
}

#include "description/tables.h"

#include "routines/eigen.def"
