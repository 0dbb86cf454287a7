#include <math.h>
#include <string.h>

#include "calls.h"
#include "support/lapack.h"
#include "support/residual.h"
#include "support/routes.h"

static void check_both(Dense a, uint64_t seed)
{
    symmetrize(a);
    check_case(SYTRF, 'L', copy_of(a), 0, seed);
    check_case(SYTRF, 'U', a, 0, seed);
}

static int four_panels(void)
{
    return 4 * sizes()->sytrf_block + 1;
}

/* Takes over a. Expects the pivots and the INFO of the unblocked reference, for both triangles. */
static void expect_reference_pivots(Dense a, uint64_t seed)
{
    symmetrize(a);
    for (const char *uplo = "LU"; *uplo; uplo++) {
        Call call = new_call(SYTRF, *uplo, copy_of(a), 0), reference = copy_call(&call);
        describe_call(&call, seed);
        run_and_check(&call);
        dsytf2_(uplo, &a.n, reference.a.data, &reference.a.ld, reference.ipiv, &reference.info);
        EXPECT(call.info == reference.info);
        EXPECT(memcmp(call.ipiv, reference.ipiv, sizeof(int) * (size_t)a.n) == 0);
        release_call(&call);
        release_call(&reference);
    }
    release(a);
}

TEST(sytrf_is_right_around_every_block_size)
{
    const int step = sizes()->sytrf_block - 1;
    const int orders[] = {2, sizes()->sytrf_rows, step, 2 * step, 3 * step, sizes()->update_strip + step};

    for (int i = 0; i < COUNT(orders); i++)
        for (int n = orders[i] - 1; n <= orders[i] + 2; n++)
            check_both(random_matrix(n, n, 1), 1);
}

/* With small blocks, a block has more rows than threads here. */
TEST(sytrf_is_right_with_wide_panels)
{
    const int n = most(sizes()->sytrf_wide_from + 1, 200);
    const Dense a = random_matrix(n, n, 2);
    symmetrize(a);
    check_case(SYTRF, 'L', a, 0, 2);
}

TEST(sytrf_chooses_the_reference_pivots_on_random_orders)
{
    uint64_t state = 5;
    for (uint64_t seed = 0; seed < 10; seed++) {
        const int n = random_size(&state, 8 * sizes()->sytrf_block);
        expect_reference_pivots(random_matrix(n, n, seed), seed);
    }
}

/* [0 B; B^T 0] after a first pivot of order 1 or none, so that pivots of order 2 end on and across each
 * boundary. */
TEST(sytrf_takes_pivots_of_order_two_across_panels)
{
    for (int lead = 0; lead <= 1; lead++) {
        const int half = 2 * sizes()->sytrf_block, n = 2 * half + lead;
        const Dense a = zeros(n, n);
        uint64_t seed = 3;
        for (int j = lead; j < lead + half; j++)
            for (int i = lead + half; i < n; i++)
                *at(a, i, j) = uniform(&seed);
        *at(a, 0, 0) = lead;
        expect_reference_pivots(a, 3);
    }
}

/* One column of equal magnitudes beside a large diagonal: every row ties for the first interchange. */
TEST(sytrf_gives_ties_to_the_lowest_index)
{
    const int n = four_panels();
    const Dense a = zeros(n, n);

    for (int i = 1; i < n - 1; i++) {
        *at(a, i, i) = 4 * n;
        *at(a, i, 0) = *at(a, n - 1, i) = i % 3 ? 1 : -1;
    }
    *at(a, n - 1, 1) = 0;
    expect_reference_pivots(a, 0);
}

static Call factored(char uplo, Dense a)
{
    Call call = new_call(SYTRF, uplo, copy_of(a), 0);
    describe_call(&call, 0);
    run_and_check(&call);
    return call;
}

TEST(sytrf_numbers_its_pivots_as_lapack_does)
{
    Call lower = factored('L', (Dense){2, 2, 2, (double[]){0, 1, 1, 0}});
    Call upper = factored('U', (Dense){2, 2, 2, (double[]){0, 1, 1, 0}});

    EXPECT(lower.ipiv[0] == -2 && lower.ipiv[1] == -2 && upper.ipiv[0] == -1 && upper.ipiv[1] == -1);
    release_call(&lower);
    release_call(&upper);
}

TEST(sytrf_takes_a_pivot_of_order_one_at_equality)
{
    const double alpha = (1 + sqrt(17)) / 8, below = nextafter(alpha, 0);
    const struct {
        double first, last;
        int pivot;
    } cases[] = {{alpha, 0, 1}, {below, 0, -2}, {0, alpha, 2}, {0, below, -2}};

    for (int i = 0; i < COUNT(cases); i++) {
        Call call = factored('L', (Dense){2, 2, 2, (double[]){cases[i].first, 1, 1, cases[i].last}});
        EXPECT(call.ipiv[0] == cases[i].pivot);
        release_call(&call);
    }
}

TEST(sytrf_reports_the_first_zero_pivot_and_goes_on)
{
    const int n = four_panels();
    const Dense a = random_matrix(n, n, 4);

    expect_reference_pivots(zeros(3, 3), 0);
    expect_reference_pivots(zeros(n, n), 0);
    for (int k = sizes()->sytrf_block + 1; k < n; k += sizes()->sytrf_block + 1)
        for (int i = 0; i < n; i++)
            *at(a, i, k) = *at(a, k, i) = 0;
    expect_reference_pivots(a, 4);
}

TEST(sytrf_gives_finite_multipliers_for_subnormal_pivots)
{
    const double t = 0x1p-1060;
    Call single = factored('L', (Dense){2, 2, 2, (double[]){4 * t, 2 * t, 2 * t, 3 * t}});
    Call twin = factored('L', (Dense){3, 3, 3, (double[]){0, 4 * t, 2 * t, 4 * t, 0, t, 2 * t, t, 3 * t}});

    EXPECT(*at(single.a, 1, 0) == 0.5);
    EXPECT(twin.ipiv[0] == -2 && *at(twin.a, 2, 0) == 0.25 && *at(twin.a, 2, 1) == 0.5);
    release_call(&single);
    release_call(&twin);
}

TEST(sytrf_does_not_divide_by_a_zero_when_its_bound_underflows)
{
    Call call = factored('L', (Dense){3, 3, 3, (double[]){0, 1e-200, 0, 1e-200, 1, 1, 0, 1, 3}});
    EXPECT(call.ipiv[0] == 2);
    release_call(&call);
}

TEST(sytrf_factors_work_with_the_next_lapacks_sytrs)
{
    const int n = four_panels();
    const Dense a = random_matrix(n, n, 5), b = random_matrix(n, 2, 6);

    symmetrize(a);
    for (const char *uplo = "LU"; *uplo; uplo++) {
        const Dense x = copy_of(b);
        Call call = factored(*uplo, a);
        dsytrs_(uplo, &n, &x.n, call.a.data, &call.a.ld, call.ipiv, x.data, &x.ld, &call.info);
        EXPECT_AT_MOST(solution_residual(a, x, b), tolerance(n, n));
        release(x);
        release_call(&call);
    }
    release(a);
    release(b);
}
