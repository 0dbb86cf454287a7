/* Handlers of the Hermitian eigenproblem: standard, generalized and tridiagonal. */
#include <string.h>

#include "cost.h"

/* The reduction, and then products with the vectors and with B. Eigenvalues alone are mostly the reduction.
 */
Cost syevd_cost(const Problem *p)
{
    const Rates reduction = {p->vectors ? FAMILY_SYEVD : FAMILY_SYTRD, .cpu_rate = 80, .cpu_per_element = 20,
                             .gpu_rate = 8000, .gpu_per_step = 2800};
    const Rates products = {reduction.family, .cpu_rate = 300, .cpu_per_element = 60, .gpu_rate = 35000,
                            .gpu_per_step = 1500};
    const int64_t n = p->n, square = times(n, n), m = p->selection == BY_INDEX ? p->iu - p->il + 1 : n;
    const int64_t vectors = p->vectors ? times(n, m) : 0, generalized = p->itype ? square : 0;
    const int64_t flops = plus(volume(2, generalized, n, 1), volume(4, vectors, n, 1));

    return add_costs(
        predict(p->type, reduction, (Work){volume(4, square, n, 1) / 3, square / 2, square / 2, n}),
        predict(p->type, products,
                (Work){flops, vectors, plus(vectors, generalized), times(p->vectors + (p->itype > 0), n)}));
}

/* QR iteration rotates the vectors, in about a nanosecond for each n^3. */
static Cost qr_iteration_cost(const Problem *p)
{
    Cost cost = syevd_cost(p);
    cost.serial = volume(p->vectors && p->selection == EVERY_EIGENVALUE, p->n, p->n, p->n);
    return cost;
}

static Cost sygst_cost(const Problem *p)
{
    const Rates rates = {FAMILY_ORMQR, .cpu_rate = 200, .cpu_per_element = 4, .gpu_rate = 15000,
                         .gpu_per_step = 700};
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){times(square, p->n), square, times(3, square / 2), p->n});
}

static Cost stedc_cost(const Problem *p)
{
    const Rates rates = {FAMILY_ORMQR, .cpu_rate = 300, .cpu_per_element = 20, .gpu_rate = 35000,
                         .gpu_per_step = 1500};
    const int64_t square = times(p->n, p->n), matrices = p->vectors + p->updates_z;
    return predict(
        p->type, rates,
        (Work){volume(matrices * matrices, square, p->n, 1), square, times(matrices, square), p->n});
}

static bool read_itype(Arguments arguments, int index, Problem *p)
{
    p->itype = integer(arguments, index);
    return p->itype >= 1 && p->itype <= 3;
}

static bool read_jobz(Arguments arguments, int index, Problem *p)
{
    p->vectors = letter(arguments, index) == 'V';
    return p->vectors || letter(arguments, index) == 'N';
}

/* An integer that is ordered as a real argument is, so that comparing them cannot trap. False for a NaN. */
static bool read_order(const void *place, Type type, int64_t *order)
{
    const int shift = real_type(type) == REAL32 ? 32 : 0;
    const uint64_t infinity = shift ? UINT64_C(0xff) << 55 : UINT64_C(0x7ff) << 52;
    uint64_t bits = 0;

    memcpy(&bits, place, shift ? sizeof(float) : sizeof(double));
    bits <<= shift;
    *order = (int64_t)(bits & INT64_MAX) * (bits >> 63 ? -1 : 1);
    return (bits & INT64_MAX) <= infinity;
}

/* From VL on, these are the same in each routine that has a RANGE. */
enum { VL, VU, IL, IU, ABSTOL, FOUND, VALUES, Z, LDZ, AFTER_SELECTION };

static bool read_selection(Arguments arguments, int range, int first, Problem *p)
{
    const Arguments own = {arguments.at + first, arguments.width};
    int64_t low, high, tolerance;

    p->has_tolerance = read_order(own.at[ABSTOL], p->type, &tolerance) && tolerance > 0;
    p->d = own.at[VALUES];
    if (!read_array(own, Z, p->vectors ? p->n : 1, &p->z))
        return false;
    if (letter(arguments, range) == 'I') {
        p->selection = BY_INDEX;
        p->il = integer(own, IL);
        p->iu = integer(own, IU);
        return p->il >= 1 && p->il <= max(1, p->n) && p->iu >= min(p->n, p->il) && p->iu <= p->n;
    }
    if (letter(arguments, range) == 'V') {
        p->selection = BY_VALUE;
        p->vl = own.at[VL];
        p->vu = own.at[VU];
        return p->n == 0 ||
               (read_order(p->vl, p->type, &low) && read_order(p->vu, p->type, &high) && low < high);
    }
    return letter(arguments, range) == 'A';
}

/* UPLO, N, A and LDA, and then B and LDB if there is an ITYPE. */
static bool read_matrices(Arguments arguments, int uplo, Problem *p)
{
    return read_uplo(arguments, uplo, p) && read_size(arguments, uplo + 1, &p->n) &&
           read_array(arguments, uplo + 2, p->n, &p->a) &&
           (!p->itype || read_array(arguments, uplo + 4, p->n, &p->b));
}

/* Of the routines that return all vectors in A. */
static bool read_whole_problem(Arguments arguments, bool generalized, int w, Problem *p)
{
    const bool valid = (!generalized || read_itype(arguments, 0, p)) &&
                       read_jobz(arguments, generalized, p) && read_matrices(arguments, 1 + generalized, p);
    p->d = arguments.at[w];
    p->z = p->a;
    return valid;
}

/* Where W is. */
enum { STANDARD_W = 5, GENERALIZED_W = 8 };

#define STANDARD_FIELDS                                                                                      \
    {                                                                                                        \
        {"n", 2, NUMBER}, {"jobz", 0, LETTER},                                                               \
        {                                                                                                    \
            "uplo", 1, LETTER                                                                                \
        }                                                                                                    \
    }
#define GENERALIZED_FIELDS                                                                                   \
    {                                                                                                        \
        {"n", 3, NUMBER}, {"itype", 0, NUMBER}, {"jobz", 1, LETTER},                                         \
        {                                                                                                    \
            "uplo", 2, LETTER                                                                                \
        }                                                                                                    \
    }

/* After W come WORK and LWORK, RWORK if it is complex, and INFO. */
static Reason describe_qr_iteration(Arguments arguments, Request *request, bool generalized)
{
    static const Signature signatures[2][2] = {
        {{STANDARD_FIELDS, STANDARD_W + 2, STANDARD_W + 3, .cost = qr_iteration_cost},
         {STANDARD_FIELDS, STANDARD_W + 2, STANDARD_W + 4, .cost = qr_iteration_cost}},
        {{GENERALIZED_FIELDS, GENERALIZED_W + 2, GENERALIZED_W + 3, .cost = qr_iteration_cost},
         {GENERALIZED_FIELDS, GENERALIZED_W + 2, GENERALIZED_W + 4, .cost = qr_iteration_cost}}};
    Problem *p = &request->problem;

    const bool valid =
        read_whole_problem(arguments, generalized, generalized ? GENERALIZED_W : STANDARD_W, p);
    return verdict(
        arguments, request, &signatures[generalized][is_complex(p->type)],
        (Findings){valid, p->n == 0, .least_work = times(is_complex(p->type) ? 2 : 3, max(p->n, 0)) - 1});
}

Reason describe_syev(Arguments arguments, Request *request)
{
    return describe_qr_iteration(arguments, request, false);
}

Reason describe_sygv(Arguments arguments, Request *request)
{
    return describe_qr_iteration(arguments, request, true);
}

/* a + b n + c n^2 */
static int64_t quadratic(int64_t n, int64_t a, int64_t b, int64_t c)
{
    return plus(plus(a, times(b, n)), volume(c, n, n, 1));
}

/* For a routine with WORK at an index, and then LWORK, RWORK and LRWORK if it is complex, IWORK, LIWORK and
 * INFO. */
#define WITH_IWORK(work, cost, ...)                                                                          \
    {                                                                                                        \
        {.lwork = (work) + 1, (work) + 4, cost, .liwork = (work) + 3, __VA_ARGS__},                          \
        {                                                                                                    \
            .lwork = (work) + 1, (work) + 6, cost, .lrwork = (work) + 3, .liwork = (work) + 5, __VA_ARGS__   \
        }                                                                                                    \
    }

static Reason describe_divide_and_conquer(Arguments arguments, Request *request, bool generalized)
{
    static const Signature signatures[2][2] = {
        WITH_IWORK(STANDARD_W + 1, syevd_cost, .fields = STANDARD_FIELDS),
        WITH_IWORK(GENERALIZED_W + 1, syevd_cost, .fields = GENERALIZED_FIELDS)};
    Problem *p = &request->problem;
    Findings found = {
        .valid = read_whole_problem(arguments, generalized, generalized ? GENERALIZED_W : STANDARD_W, p)};
    const int64_t n = p->n;

    found.empty = n == 0;
    if (n > 1 && p->vectors) {
        found.least_work = is_complex(p->type) ? quadratic(n, 0, 2, 1) : quadratic(n, 1, 6, 2);
        found.least_rwork = quadratic(n, 1, 5, 2);
        found.least_iwork = quadratic(n, 3, 5, 0);
    } else if (n > 1) {
        found.least_work = quadratic(n, 1, is_complex(p->type) ? 1 : 2, 0);
        found.least_rwork = n;
    }
    return verdict(arguments, request, &signatures[generalized][is_complex(p->type)], found);
}

Reason describe_syevd(Arguments arguments, Request *request)
{
    return describe_divide_and_conquer(arguments, request, false);
}

Reason describe_sygvd(Arguments arguments, Request *request)
{
    return describe_divide_and_conquer(arguments, request, true);
}

/* Where VL is. */
enum { STANDARD_VL = 6, GENERALIZED_VL = 9 };

#define STANDARD_RANGE_FIELDS                                                                                \
    {                                                                                                        \
        {"n", 3, NUMBER}, {"jobz", 0, LETTER}, {"range", 1, LETTER},                                         \
        {                                                                                                    \
            "uplo", 2, LETTER                                                                                \
        }                                                                                                    \
    }
#define GENERALIZED_RANGE_FIELDS                                                                             \
    {                                                                                                        \
        {"n", 4, NUMBER}, {"itype", 0, NUMBER}, {"jobz", 1, LETTER}, {"range", 2, LETTER},                   \
        {                                                                                                    \
            "uplo", 3, LETTER                                                                                \
        }                                                                                                    \
    }

static bool read_selective_problem(Arguments arguments, bool generalized, Request *request)
{
    const int vl = generalized ? GENERALIZED_VL : STANDARD_VL;
    Problem *p = &request->problem;

    request->found_at = vl + FOUND;
    return (!generalized || read_itype(arguments, 0, p)) && read_jobz(arguments, generalized, p) &&
           read_matrices(arguments, 2 + generalized, p) && read_selection(arguments, 1 + generalized, vl, p);
}

/* No vector fails to converge. IFAIL comes just before INFO. */
static void set_m_and_ifail(Arguments arguments, const Request *request)
{
    const Problem *p = &request->problem;

    set_integer(arguments, request->found_at, 0, request->found);
    for (int64_t i = 0; i < request->found && p->vectors; i++)
        set_integer(arguments, request->signature->info - 1, i, 0);
}

/* After LDZ come WORK and LWORK, RWORK if it is complex, IWORK, IFAIL and INFO. */
static Reason describe_expert(Arguments arguments, Request *request, bool generalized)
{
    enum { STANDARD = STANDARD_VL + AFTER_SELECTION, GENERALIZED = GENERALIZED_VL + AFTER_SELECTION };
    static const Signature signatures[2][2] = {
        {{STANDARD_RANGE_FIELDS, STANDARD + 1, STANDARD + 4, .cost = qr_iteration_cost, set_m_and_ifail},
         {STANDARD_RANGE_FIELDS, STANDARD + 1, STANDARD + 5, .cost = qr_iteration_cost, set_m_and_ifail}},
        {{GENERALIZED_RANGE_FIELDS, GENERALIZED + 1, GENERALIZED + 4, .cost = qr_iteration_cost,
          set_m_and_ifail},
         {GENERALIZED_RANGE_FIELDS, GENERALIZED + 1, GENERALIZED + 5, .cost = qr_iteration_cost,
          set_m_and_ifail}}};
    Problem *p = &request->problem;

    const bool valid = read_selective_problem(arguments, generalized, request);
    const int64_t least = p->n > !generalized ? times(is_complex(p->type) ? 2 : 8, p->n) : 1;
    return verdict(arguments, request, &signatures[generalized][is_complex(p->type)],
                   (Findings){valid, p->n == 0, .least_work = least});
}

Reason describe_syevx(Arguments arguments, Request *request)
{
    return describe_expert(arguments, request, false);
}

Reason describe_sygvx(Arguments arguments, Request *request)
{
    return describe_expert(arguments, request, true);
}

enum { ISUPPZ = STANDARD_VL + AFTER_SELECTION };

/* LAPACK sets ISUPPZ only if all vectors are asked for, and some callers pass none otherwise. */
static void set_m_and_isuppz(Arguments arguments, const Request *request)
{
    const Problem *p = &request->problem;
    const bool has_supports = p->vectors && p->selection != BY_VALUE && request->found == p->n;

    set_integer(arguments, request->found_at, 0, request->found);
    for (int64_t i = 0; i < 2 * p->n && has_supports; i++)
        set_integer(arguments, ISUPPZ, i, i % 2 ? p->n : 1);
}

Reason describe_syevr(Arguments arguments, Request *request)
{
    static const Signature signatures[2] =
        WITH_IWORK(ISUPPZ + 1, syevd_cost, .fields = STANDARD_RANGE_FIELDS, .finish = set_m_and_isuppz);
    Problem *p = &request->problem;

    const bool valid = read_selective_problem(arguments, false, request);
    const int64_t n = max(p->n, 0);
    return verdict(
        arguments, request, &signatures[is_complex(p->type)],
        (Findings){valid, n == 0, times(is_complex(p->type) ? 2 : 26, n), times(24, n), times(10, n)});
}

Reason describe_sygst(Arguments arguments, Request *request)
{
    enum { ITYPE, UPLO, N, A, LDA, B, LDB, INFO };
    static const Signature signature = {
        {{"n", N, NUMBER}, {"itype", ITYPE, NUMBER}, {"uplo", UPLO, LETTER}}, 0, INFO, .cost = sygst_cost};
    Problem *p = &request->problem;

    const bool valid = read_itype(arguments, ITYPE, p) && read_matrices(arguments, UPLO, p);
    return verdict(arguments, request, &signature, (Findings){valid, .empty = p->n == 0});
}

/* Up to this order, LAPACK's stedc needs only the workspace of QR iteration. */
enum { UNDIVIDED_ORDER = 25 };

static Findings stedc_workspace(const Problem *p)
{
    const int64_t n = p->n;

    if (n <= 1 || !p->vectors)
        return (Findings){0};

    const int64_t levels = 64 - __builtin_clzll((uint64_t)n - 1);
    const bool divides = n > UNDIVIDED_ORDER, complex = is_complex(p->type);
    const int64_t reals = !divides       ? 2 * (n - 1)
                          : p->updates_z ? quadratic(n, 1, 3 + 2 * levels, 4)
                                         : quadratic(n, 1, 4, complex ? 2 : 1);
    return (Findings){.least_work = !complex                  ? reals
                                    : divides && p->updates_z ? times(n, n)
                                                              : 1,
                      .least_rwork = reals,
                      .least_iwork = !divides       ? 1
                                     : p->updates_z ? quadratic(n, 6, 6 + 5 * levels, 0)
                                                    : quadratic(n, 3, 5, 0)};
}

Reason describe_stedc(Arguments arguments, Request *request)
{
    enum { COMPZ, N, D, E, VECTORS, WORK = VECTORS + 2 };
    static const Signature signatures[2] =
        WITH_IWORK(WORK, stedc_cost, .fields = {{"n", N, NUMBER}, {"compz", COMPZ, LETTER}});
    Problem *p = &request->problem;

    p->d = arguments.at[D];
    p->e = arguments.at[E];
    p->updates_z = letter(arguments, COMPZ) == 'V';
    p->vectors = p->updates_z || letter(arguments, COMPZ) == 'I';
    const bool valid = (p->vectors || letter(arguments, COMPZ) == 'N') && read_size(arguments, N, &p->n) &&
                       read_array(arguments, VECTORS, p->vectors ? p->n : 1, &p->z);
    Findings found = stedc_workspace(p);
    found.valid = valid;
    found.empty = p->n == 0;
    return verdict(arguments, request, &signatures[is_complex(p->type)], found);
}
