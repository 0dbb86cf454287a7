#include <math.h>

#include "calls.h"
#include "support/residual.h"
#include "support/routes.h"

enum { FIRST_VARIANT = 2, CASES = 4 };

static void check_all_cases(int m, int n, int nrhs, uint64_t seed)
{
    for (const char *trans = "NT"; *trans; trans++) {
        check_case(GELS, *trans, random_matrix(m, n, seed), nrhs, seed);
        check_case(GELS, *trans, random_matrix(n, m, seed), nrhs, seed);
    }
}

TEST(gels_is_right_around_every_block_width)
{
    const int widths[] = {2, sizes()->qr_leaf, sizes()->qr_block, 3 * sizes()->qr_block};

    for (int i = 0; i < COUNT(widths); i++)
        for (int n = widths[i] - 1; n <= widths[i] + 1; n++) {
            check_all_cases(n, n, 1, 1);
            check_all_cases(n + 9, n, 2, 2);
        }
}

TEST(gels_is_right_on_random_shapes)
{
    uint64_t state = 3;
    for (uint64_t seed = 0; seed < 5; seed++) {
        const int m = random_size(&state, 6 * sizes()->qr_block),
                  n = random_size(&state, 3 * sizes()->qr_block);
        check_all_cases(m, n, random_size(&state, 20), seed);
    }
}

TEST(gels_takes_many_right_hand_sides)
{
    check_all_cases(sizes()->qr_block + 30, sizes()->qr_block + 2, 3 * sizes()->qr_block + 1, 3);
    check_all_cases(5, 3, 700, 4);
}

TEST(gels_is_right_on_very_tall_and_very_wide_matrices)
{
    check_all_cases(sizes()->small ? 700 : 100001, sizes()->qr_leaf + 9, 2, 5);
}

TEST(gels_is_stable_on_ill_conditioned_matrices)
{
    for (int number = FIRST_VARIANT; number < FIRST_VARIANT + CASES; number++) {
        Call call = variant(number, 6);
        const Dense low = low_rank_matrix(call.a.m, call.a.n, 3, 6);
        for (int j = 0; j < low.n; j++)
            for (int i = 0; i < low.m; i++)
                *at(call.a, i, j) = *at(low, i, j) + 1e-14 * *at(call.a, i, j);
        run_and_check(&call);
        release(low);
        release_call(&call);
    }
}

/* Runs the call on both sides, and returns its INFO. */
static int expect_as_next_lapack(Call *call, double bound)
{
    Call reference = copy_call(call);

    run(call);
    EXPECT(last_call_logged("route=gpu"));
    run_next_lapack(&reference);
    EXPECT(call->info == reference.info);
    if (call->info > 0)
        call->b.m = reference.b.m = call->option == 'N' ? call->a.m : call->a.n;
    EXPECT_AT_MOST(relative_distance(call->a, reference.a), bound);
    EXPECT_AT_MOST(relative_distance(call->b, reference.b), bound);
    release_call(&reference);
    release_call(call);
    return call->info;
}

TEST(gels_scales_extreme_matrices_as_lapack_does)
{
    static const double scales[][2] = {{1e-300, 1e-300}, {1e300, 1e300}, {1e-300, 1},    {1, 1e305},
                                       {1e-310, 1e-20},  {1e306, 1e20},  {1e200, 1e-50}, {1, 0}};

    for (int number = FIRST_VARIANT; number < FIRST_VARIANT + CASES; number++)
        for (int i = 0; i < COUNT(scales); i++) {
            Call call = variant(number, 7);
            describe("dgels variant %d, A times %g, B times %g", number, scales[i][0], scales[i][1]);
            multiply_by(call.a, scales[i][0]);
            multiply_by(call.b, scales[i][1]);
            EXPECT(expect_as_next_lapack(&call, tolerance(call.a.m, call.a.n)) == 0);
        }
}

TEST(gels_on_a_zero_matrix_clears_b)
{
    for (int number = FIRST_VARIANT; number < FIRST_VARIANT + CASES; number++) {
        Call call = variant(number, 8);
        multiply_by(call.a, 0);
        EXPECT(expect_as_next_lapack(&call, 0) == 0);
    }
}

TEST(gels_reports_the_first_zero_on_the_diagonal)
{
    for (int number = FIRST_VARIANT; number < FIRST_VARIANT + CASES; number++) {
        Call call = variant(number, 9);
        const Dense a = call.a;
        const int first = sizes()->qr_block + 2;
        for (int k = first; k <= first + 3; k += 3)
            multiply_by(a.m < a.n ? (Dense){1, a.n, a.ld, at(a, k, 0)} : (Dense){a.m, 1, a.ld, at(a, 0, k)},
                        0);
        EXPECT(expect_as_next_lapack(&call, tolerance(a.m, a.n)) == first + 1);
    }
}

TEST(gels_without_columns_clears_b)
{
    Call call = new_call(GELS, 'N', zeros(4, 0), 2);
    run(&call);
    EXPECT(last_call_logged("route=cpu reason=empty"));
    EXPECT(call.info == 0 && frobenius_norm(call.b) == 0);
    release_call(&call);
}
