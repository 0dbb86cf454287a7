/* Forward errors on uneven input, beside the reference's. A result is judged in quarters, so that its large
 * numbers cannot hide its small ones, and over a few seeds, so that neither side wins by luck. */
#include "accuracy.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/checks.h"
#include "support/input.h"

/* An eigenvalue that is wrong by more may lie as near to a neighbour by chance, so larger errors count alike.
 */
#define LOST 0.01

void note(Errors *errors, Part which, int i, int n, long double error)
{
    errors->logarithms[which][QUARTERS * i / n] +=
        log(error <= LOST ? fmax((double)error, errors->least[which]) : LOST);
    errors->counts[which][QUARTERS * i / n]++;
}

/* Any other Q would mix the large rows of C into the small ones, and leave no digits to lose. */
static void take_uneven_reflectors(Call *call, Input input, uint64_t seed)
{
    const Dense v = view(call, A);
    Call source = new_call(sized(plain_shape(GEQRF, v.precision), v.m, v.n), TIGHT, seed);

    make_uneven(view(&source, A), whole(v.m, v.n), input.kind, input.bandwidth);
    use_optimal_work(&source);
    run_reference(&source);
    take_input(call, A, &source, A);
    take_input(call, TAU, &source, TAU);
    release_call(&source);
}

static void take_uneven_factors(Call *call, Input input, uint64_t seed)
{
    Shape s = call->shape;

    s.routine = s.routine == GETRI ? GETRF : SYTRF;
    Call source = new_call(s, TIGHT, seed);
    if (s.routine == GETRF)
        make_uneven(view(&source, A), whole(s.n, s.n), input.kind, input.bandwidth);
    else
        make_hermitian_uneven(&source, input.kind, input.bandwidth);
    take_input(call, FACTORED, &source, A);
    factor_again(s.routine, call);
    release_call(&source);
}

static Call uneven_case(Shape s, Input input, uint64_t seed)
{
    Call call = start_case(s, seed);

    if (s.routine == GETRI || s.routine == SYTRI) {
        take_uneven_factors(&call, input, seed);
        return call;
    }
    if (has(s.routine, HERMITIAN_A) || s.routine == STEDC || s.routine == GEEV) {
        make_hermitian_uneven(&call, input.kind, input.bandwidth);
        for (int j = 0; j < s.n && s.routine == GEEV; j++)
            for (int i = 0; i < j; i++)
                set(view(&call, A), i, j, conj(get(view(&call, A), j, i)));
        return call;
    }
    if (s.routine == ORMQR)
        take_uneven_reflectors(&call, input, seed + SEEDS);
    for (Slot slot = s.routine == ORMQR ? B : A; slot <= B; slot++)
        if (slot == A || s.routine != GELS || input.bandwidth)
            make_uneven(view(&call, slot), call.arrays[slot].read, input.kind, input.bandwidth);
    return call;
}

/* One problem, solved in three ways. */
typedef struct {
    Call own, reference;
    Solution exact;
} Trial;

static Trial run_trial(Call call, Solution (*solve)(const Call *before))
{
    Trial trial = {call, copy_call(&call), solve(&call)};

    use_optimal_work(&trial.reference);
    offload(&trial.own);
    run_reference(&trial.reference);
    EXPECT(trial.own.info == 0);
    return trial;
}

static void release_trial(Trial *trial)
{
    free(trial->exact.numbers.data);
    free(trial->exact.vectors.data);
    release_call(&trial->own);
    release_call(&trial->reference);
}

/* The errors are geometric means, so they count the digits that are lost. */
void compare_within(double times_worse, uint64_t seeds, Shape s, Input input, const Family *family)
{
    Errors own = {.least = {epsilon(s.precision), sqrt(s.n) * epsilon(s.precision)}}, references = own;

    for (uint64_t seed = 1; seed <= seeds; seed++) {
        Trial trial = run_trial(uneven_case(s, input, seed), family->solve);

        family->judge(&trial.own, trial.exact, &own);
        family->judge(&trial.reference, trial.exact, &references);
        release_trial(&trial);
    }
    for (Part which = 0; which < PARTS; which++)
        for (int q = 0; q < QUARTERS && own.counts[which][q] > 0; q++) {
            const double error = exp(own.logarithms[which][q] / own.counts[which][q]);
            const double reference = exp(references.logarithms[which][q] / own.counts[which][q]);
            describe("%s itype=%d jobz=%c uplo=%c trans=%c m=%d n=%d, %s (%d), seeds 1 to %d, quarter %d of "
                     "the %s",
                     name_of(s).text, s.itype, s.jobz, s.uplo, s.trans, s.m, s.n, unevenness_name(input.kind),
                     input.bandwidth, (int)seeds, q, which == NUMBERS ? "numbers" : "vectors");
            EXPECT_AT_MOST(error, times_worse * reference);
        }
}

void compare(Shape s, Input input, const Family *family)
{
    compare_within(TIMES_WORSE, SEEDS, s, input, family);
}

/* Eigenproblems */

static Precise tridiagonal_of(const Call *call)
{
    const Precise t = zeros(call->shape.n, call->shape.n);

    for (int i = 0; i < t.n; i++) {
        *at(t, i, i) = get(view(call, D), i, 0);
        if (i > 0)
            *at(t, i, i - 1) = *at(t, i - 1, i) = get(view(call, E), i - 1, 0);
    }
    return t;
}

static Precise standard_form(Precise a, Precise l, int itype)
{
    void (*const apply)(Precise, bool, Precise) = itype == 1 ? precise_solve : precise_multiply;

    apply(l, itype > 1, a);
    const Precise c = adjoint_of(a, a.n);
    apply(l, itype > 1, c);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.n; i++)
            *at(a, i, j) = (*at(c, i, j) + conjl(*at(c, j, i))) / 2;
    free(c.data);
    return a;
}

static Solution solve_eigenproblem(const Call *call)
{
    const Shape s = call->shape;
    const Precise a = s.routine == STEDC ? tridiagonal_of(call) : mirrored(view(call, A), true);
    const bool vectors = s.routine != SYTRD && s.routine != SYGST && wants_vectors(s);

    if (!takes(s, ARG_B))
        return (Solution){a, precise_eigenproblem(a, vectors)};
    const Precise l = mirrored(view(call, B), true);
    if (s.routine != SYGST)
        precise_cholesky(l);
    const Precise z = precise_eigenproblem(standard_form(a, l, s.itype), vectors);
    if (vectors)
        (s.itype == 3 ? precise_multiply : precise_solve)(l, s.itype < 3, z);
    free(l.data);
    return (Solution){a, z};
}

long double vector_error(Dense found, Precise exact, int j)
{
    long double squares = 0, norm = 0;
    Wide product = 0;

    for (int i = 0; i < exact.m; i++)
        product += conjl(*at(exact, i, j)) * get(found, i, 0);
    for (int i = 0; i < exact.m; i++) {
        squares += powl(cabsl(get(found, i, 0) - *at(exact, i, j) * product / cabsl(product)), 2);
        norm += powl(cabsl(*at(exact, i, j)), 2);
    }
    return sqrtl(squares / norm);
}

/* Against the nearest of those that were found, since one that has lost all its digits displaces the others.
 */
static int judge_eigenvalue(Precise found, Solution exact, int j, Errors *errors)
{
    const Wide value = *at(exact.numbers, j, j);
    int nearest = j;

    for (int k = 0; k < found.m; k++)
        nearest = cabsl(*at(found, k, 0) - value) < cabsl(*at(found, nearest, 0) - value) ? k : nearest;
    note(errors, NUMBERS, j, found.m, cabsl(*at(found, nearest, 0) / value - 1));
    return nearest;
}

static void judge_eigenpairs(const Call *call, Solution exact, Errors *errors)
{
    const int n = call->shape.n;
    const Precise values = widened(view(call, D), whole(n, 1));

    for (int j = 0; j < n; j++) {
        const int k = judge_eigenvalue(values, exact, j, errors);
        if (wants_vectors(call->shape))
            note(errors, VECTORS, j, n,
                 vector_error(part(eigenvectors_of(call), 0, k, n, 1), exact.vectors, j));
    }
    free(values.data);
}

/* By the eigenvalues that it leaves. */
static void judge_reduction(const Call *call, Solution exact, Errors *errors)
{
    const Precise a = call->shape.routine == SYTRD ? tridiagonal_of(call) : mirrored(view(call, A), true);

    free(precise_eigenproblem(a, false).data);
    for (int j = 0; j < a.n; j++)
        *at(a, j, 0) = *at(a, j, j);
    for (int j = 0; j < a.n; j++)
        judge_eigenvalue(a, exact, j, errors);
    free(a.data);
}

bool is_due(int period)
{
    static int count;
    return count++ % period == 0 || getenv("TEST_EVERY_INPUT");
}

/* From order 33 on the reference delays its updates, as hoist does, if it has the workspace. Where a matrix
 * is graded against the reduction, that costs either of them digits. */
static void compare_on_hermitian_input(Shape s, const Family *family)
{
    const bool is_brief = sizes()->small && !getenv("TEST_FULL");
    const int orders[] = {37, 50}, periods[] = {is_brief ? 37 : 13, is_brief ? 13 : 5};

    s.range = 'A';
    s.jobz = s.routine == STEDC && s.jobz == 'V' ? 'I' : s.jobz;
    for (Unevenness kind = 0; kind < (has(s.routine, DEFINITE_B) && takes(s, ARG_JOBZ) ? VALLEY : OVERLAPS);
         kind++)
        for (int i = 0; i < COUNT(orders); i++) {
            const int bandwidths[] = {1, 3, orders[i] - 1};
            s.itype = kind >= OVERLAPS ? 1 : s.itype;
            for (int k = 0; k < (s.routine == STEDC || kind >= OVERLAPS ? 1 : COUNT(bandwidths)); k++)
                if (is_due(takes(s, ARG_JOBZ) && s.routine != STEDC ? periods[0] : periods[1]))
                    compare(sized(s, 0, orders[i]), (Input){kind, bandwidths[k]}, family);
        }
}

TEST(eigensolvers_keep_the_references_digits)
{
    EACH_VARIANT(s, SYEV, SYEVD, SYEVR, SYEVX, SYGV, SYGVD, SYGVX)
        compare_on_hermitian_input(s, &(Family){solve_eigenproblem, judge_eigenpairs});
}

TEST(stedc_keeps_the_references_digits)
{
    EACH_VARIANT(s, STEDC)
        if (s.jobz != 'V')
            compare_on_hermitian_input(s, &(Family){solve_eigenproblem, judge_eigenpairs});
}

TEST(sytrd_keeps_the_references_digits)
{
    EACH_VARIANT(s, SYTRD)
        compare_on_hermitian_input(s, &(Family){solve_eigenproblem, judge_reduction});
}

/* At this order neither side delays its updates. The least asymmetry would cost a digit or more. */
TEST(a_graded_matrix_stays_exactly_hermitian)
{
    if (sizes()->small && !getenv("TEST_AS_BATCH")) {
        skip("small blocks delay the updates");
        return;
    }
    EACH_VARIANT(s, SYTRD)
        compare_within(3, 12, sized(s, 0, 32), (Input){SCATTERED, 3},
                       &(Family){solve_eigenproblem, judge_reduction});
}

TEST(sygst_keeps_the_references_digits)
{
    EACH_VARIANT(s, SYGST)
        compare_on_hermitian_input(s, &(Family){solve_eigenproblem, judge_reduction});
}

/* Factorizations and solutions */

void judge_matrix(Dense found, Region region, Precise exact, Errors *errors)
{
    const Precise largest = zeros(most(region.m, region.n), 2);

    for (int pass = 0; pass < 2; pass++)
        for (int j = 0; j < region.n; j++)
            for (int i = rows_in(region, j).first; i < rows_in(region, j).end; i++) {
                const long double size = cabsl(*at(exact, i, j));
                const long double row = fmaxl(creall(*at(largest, i, 0)), size),
                                  column = fmaxl(creall(*at(largest, j, 1)), size);
                *at(largest, i, 0) = row;
                *at(largest, j, 1) = column;
                if (pass == 1)
                    note(errors, NUMBERS, i, region.m,
                         cabsl(get(found, i, j) - *at(exact, i, j)) / fminl(row, column));
            }
    free(largest.data);
}

/* A above B, which geqrf does not have. */
static Precise stacked(const Call *call)
{
    const Precise top = widened(view(call, A), call->arrays[A].read);
    const Precise bottom = widened(view(call, B), call->arrays[B].read), a = zeros(top.m + bottom.m, top.n);

    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *at(a, i, j) = i < top.m ? *at(top, i, j) : *at(bottom, i - top.m, j);
    free(top.data);
    free(bottom.data);
    return a;
}

static Solution factor(const Call *call)
{
    const Precise a = stacked(call);

    precise_qr(a, least(a.m, a.n), NULL);
    return (Solution){.numbers = a};
}

/* Each tau is on the diagonal of its block of T. */
static Solution multiply_by_pentagon(const Call *call)
{
    const Shape s = call->shape;
    const Precise c = stacked(call), v = zeros(c.m, s.k), tau = zeros(s.k, 1);

    for (int j = 0; j < s.k; j++) {
        tau.data[j] = get(view(call, T), j % s.nb, j);
        for (int i = 0; i < rows_in(call->arrays[V].read, j).end; i++)
            *at(v, s.k + i, j) = get(view(call, V), i, j);
    }
    precise_reflect(v, tau.data, s.k, applies_adjoint(s), c);
    free(v.data);
    return (Solution){c, tau};
}

static void judge_a(const Call *call, Solution exact, Errors *errors)
{
    judge_matrix(view(call, A), call->arrays[A].written, exact.numbers, errors);
}

static void judge_r(const Call *call, Solution exact, Errors *errors)
{
    const Dense a = view(call, A);
    judge_matrix(a, band(least(a.m, a.n), a.n, -FAR, 0), exact.numbers, errors);
}

static Solution solve_gels(const Call *call)
{
    const Precise a = widened(view(call, A), call->arrays[A].read),
                  b = widened(view(call, B), call->arrays[B].read);
    const bool least_squares = call->arrays[B].read.m == a.m;
    const Precise tau = zeros(a.n, 1);

    precise_qr(a, a.n, tau.data);
    const Precise l = adjoint_of(a, a.n);
    if (least_squares)
        precise_reflect(a, tau.data, a.n, true, b);
    precise_solve(l, least_squares, b);
    if (!least_squares)
        precise_reflect(a, tau.data, a.n, false, b);
    free(a.data);
    free(l.data);
    return (Solution){b, tau};
}

static Solution multiply_by_q(const Call *call)
{
    const Precise v = widened(view(call, A), call->arrays[A].read),
                  c = widened(view(call, B), call->arrays[B].read);
    const Precise tau = widened(view(call, TAU), call->arrays[TAU].read);

    precise_reflect(v, tau.data, tau.m, applies_adjoint(call->shape), c);
    free(v.data);
    return (Solution){c, tau};
}

static Solution solve_indefinite(const Call *call)
{
    const Precise a = mirrored(view(call, A), !call->shape.symmetric),
                  b = widened(view(call, B), call->arrays[B].read);

    precise_eliminate(a, b);
    return (Solution){b, a};
}

static void judge_b(const Call *call, Solution exact, Errors *errors)
{
    const Shape s = call->shape;
    const int rows = s.routine != GELS ? exact.numbers.m : s.trans == 'N' ? s.n : s.m;

    judge_matrix(view(call, B), whole(rows, exact.numbers.n), exact.numbers, errors);
}

static void compare_on_general_input(Shape s, const Family *family)
{
    static const Unevenness kinds[] = {FALLING, RISING, SCATTERED, BLOCKS};
    const int n = sizes()->small ? 27 : 150, m = 2 * n - n % 3;

    for (int i = 0; i < 4 * COUNT(kinds); i++)
        if (is_due(sizes()->small ? 3 : 11))
            compare(i % 2 ? sized(s, m, n) : sized(s, n, m), (Input){kinds[i / 4], i / 2 % 2}, family);
}

TEST(qr_keeps_the_references_digits)
{
    EACH_VARIANT(s, GEQRF, GELQF, TPQRT, TPLQT)
        compare_on_general_input(s, &(Family){factor, judge_r});
}

TEST(gels_keeps_the_references_digits)
{
    EACH_VARIANT(s, GELS)
        compare_on_general_input(s, &(Family){solve_gels, judge_b});
}

static Call case_with_a_mean(Shape s, uint64_t seed)
{
    const Call call = start_case(s, seed);

    for (Slot slot = A; slot <= B; slot++)
        for (int j = 0; j < call.arrays[slot].read.n; j++)
            for (int i = 0; i < call.arrays[slot].read.m; i++)
                set(view(&call, slot), i, j, get(view(&call, slot), i, j) + 20);
    return call;
}

typedef struct {
    long double own, references;
} SquaredErrors;

/* Of the first rows of B. It releases the trial. */
static void add_errors(SquaredErrors *sums, Trial trial, int rows)
{
    for (int j = 0; j < trial.exact.numbers.n; j++)
        for (int i = 0; i < rows; i++) {
            const Wide exact = *at(trial.exact.numbers, i, j);
            sums->own += powl(cabsl(get(view(&trial.own, B), i, j) - exact), 2);
            sums->references += powl(cabsl(get(view(&trial.reference, B), i, j) - exact), 2);
        }
    release_trial(&trial);
}

static void compare_with_a_mean(Shape s, int m, int n, double times_worse)
{
    Shape shape = sized(s, m, n);
    SquaredErrors sums = {0};

    shape.nrhs = 8;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        add_errors(&sums, run_trial(case_with_a_mean(shape, seed), solve_gels), n);
    EXPECT_AT_MOST((double)sqrtl(sums.own / sums.references), times_worse);
}

/* The reference applies these reflectors one by one, which no block quite equals until its long sums cost
 * more. As a single block they have about twice its error in the second shape. */
TEST(least_squares_of_data_with_a_mean_are_about_as_accurate_as_the_references)
{
    EACH_VARIANT(s, GELS)
        if (s.trans == 'N') {
            compare_with_a_mean(s, 400, 100, 1);
            compare_with_a_mean(s, 127, 100, 1.5);
        }
}

/* The columns after a whole panel are those that it can harm. */
TEST(minimum_norm_solutions_keep_their_digits_beyond_a_wide_panel)
{
    const int n = sizes()->qr_block + sizes()->qr_leaf / 2;

    EACH_VARIANT(s, GELS)
        if (s.trans == 'N')
            compare(sized(s, n, 2 * n), (Input){SCATTERED, true}, &(Family){solve_gels, judge_b});
}

TEST(ormqr_keeps_the_references_digits)
{
    EACH_VARIANT(s, ORMQR)
        compare_on_general_input(s, &(Family){multiply_by_q, judge_b});
}

/* The reference applies them one by one. As a block they have up to half as much error again. */
TEST(few_reflectors_are_applied_as_accurately_as_by_the_reference)
{
    const int k = sizes()->qr_leaf;

    EACH_VARIANT(s, ORMQR, ORMLQ) {
        SquaredErrors sums = {0};

        for (uint64_t seed = 1; seed <= 30; seed++)
            add_errors(&sums, run_trial(start_case(sized(s, k, k), seed), multiply_by_q), k);
        EXPECT_AT_MOST((double)sqrtl(sums.own / sums.references), 1.15);
    }
}

/* With multiply_wide_from=1, so few columns meet the panels of a large product. */
TEST(products_keep_their_digits_beyond_the_widest_panel)
{
    const int k = sizes()->qr_wide_block + 2 * sizes()->qr_leaf;

    EACH_VARIANT(s, ORMQR)
        if (s.side == 'L') {
            Shape shape = sized(s, k, k);
            shape.n = 8;
            compare(shape, (Input){SCATTERED, true}, &(Family){multiply_by_q, judge_b});
            compare(shape, (Input){RISING, true}, &(Family){multiply_by_q, judge_b});
        }
}

TEST(tpmqrt_keeps_the_references_digits)
{
    EACH_VARIANT(s, TPMQRT)
        compare_on_general_input(s, &(Family){multiply_by_pentagon, judge_a});
}

TEST(sysv_keeps_the_references_digits)
{
    EACH_VARIANT(s, SYSV)
        compare_on_hermitian_input(s, &(Family){solve_indefinite, judge_b});
}

static Solution solve_general(const Call *call)
{
    const Precise a = widened(view(call, A), call->arrays[A].read),
                  b = widened(view(call, B), call->arrays[B].read);

    precise_eliminate(a, b);
    return (Solution){b, a};
}

TEST(gesv_keeps_the_references_digits)
{
    EACH_VARIANT(s, GESV)
        compare_on_general_input(s, &(Family){solve_general, judge_b});
}

static Solution invert(const Call *call)
{
    const Shape s = call->shape;
    const Precise a = s.routine == GETRI ? widened(view(call, FACTORED), whole(s.n, s.n))
                                         : mirrored(view(call, FACTORED), !s.symmetric);
    const Precise x = zeros(s.n, s.n);

    for (int i = 0; i < s.n; i++)
        *at(x, i, i) = 1;
    precise_eliminate(a, x);
    return (Solution){x, a};
}

TEST(inverses_keep_the_references_digits)
{
    EACH_VARIANT(s, GETRI, SYTRI)
        (s.routine == GETRI ? compare_on_general_input
                            : compare_on_hermitian_input)(s, &(Family){invert, judge_a});
}
