#include <math.h>
#include <string.h>

#include "numeric/checks.h"

static int four_panels(void)
{
    return 4 * sizes()->sytrf_block + 1;
}

/* Releases the call. In single precision, rounding decides some pivots of a large matrix. */
static void expect_unblocked_pivots(Call call)
{
    Call reference = copy_call(&call);

    run_and_check(&call);
    reference.shape.routine = SYTF2;
    run_reference(&reference);
    EXPECT(call.info == reference.info);
    if (real_precision(call.shape.precision) == DOUBLE || call.shape.n <= 60)
        EXPECT(memcmp(call.ipiv, reference.ipiv, pivot_bytes(&call)) == 0);
    release_call(&call);
    release_call(&reference);
}

static Call zero_case(Shape s, int n)
{
    Call call = start_case(sized(s, n, n), 0);
    scale_input(&call, 0);
    return call;
}

/* From the columns of its lower view. */
static Call given_case(Shape s, int n, const Number *elements)
{
    const Call call = zero_case(s, n);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            set(view(&call, A), i, j, *elements++);
    return call;
}

TEST(sytrf_is_right_around_every_block_size)
{
    const int step = sizes()->sytrf_block - 1;
    const int orders[] = {sizes()->sytrf_rows, step, 2 * step, sizes()->update_strip + step};

    EACH_VARIANT(s, SYTRF)
        for (int i = 0; i < COUNT(orders); i++)
            for (int n = orders[i] - 1; n <= orders[i] + 2; n++)
                check_case(sized(s, n, n), 1);
}

/* With small blocks, a block has more rows than threads here. */
TEST(sytrf_is_right_with_wide_panels)
{
    EACH_VARIANT(s, SYTRF)
        if (s.uplo == 'L' && !s.symmetric)
            check_case(sized(s, 0, most(sizes()->sytrf_wide_from + 1, 200)), 2);
}

TEST(sytrf_chooses_the_reference_pivots_on_random_orders)
{
    uint64_t state = 5;

    EACH_VARIANT(s, SYTRF)
        for (uint64_t seed = 0; seed < 2; seed++)
            expect_unblocked_pivots(
                start_case(sized(s, 0, random_size(&state, 5 * sizes()->sytrf_block)), seed));
}

/* [0 B^H; B 0] after a first pivot of order 1 or none, so that pivots of order 2 end on and across each
 * boundary. */
TEST(sytrf_takes_pivots_of_order_two_across_panels)
{
    const int half = 2 * sizes()->sytrf_block;

    EACH_VARIANT(s, SYTRF)
        for (int lead = 0; lead <= 1; lead++) {
            const Call call = start_case(sized(s, 0, 2 * half + lead), 3);
            const Dense a = view(&call, A);
            multiply_by(part(a, 0, 0, a.m, lead), 0);
            multiply_by(part(a, lead, lead, half, half), 0);
            multiply_by(part(a, lead + half, lead + half, half, half), 0);
            set(a, 0, 0, lead);
            expect_unblocked_pivots(call);
        }
}

/* In a band, the largest element is often in a row that the next pivot would begin with. */
TEST(sytrf_takes_pivots_from_the_next_rows)
{
    EACH_VARIANT(s, SYTRF)
        for (int band = 1; band <= 3; band++) {
            const Call call = start_case(sized(s, 0, four_panels()), 9);
            const Dense a = view(&call, A);
            for (int j = 0; j + band + 1 < a.n; j++)
                multiply_by(part(a, j + band + 1, j, a.n - j - band - 1, 1), 0);
            expect_unblocked_pivots(call);
        }
}

/* A column of equal sizes beside a large diagonal: every row ties for the first interchange. The complex ones
 * are equal in |re| + |im| only. */
TEST(sytrf_gives_ties_to_the_lowest_index)
{
    EACH_VARIANT(s, SYTRF) {
        const Call call = zero_case(s, four_panels());
        const Dense a = view(&call, A);
        for (int i = 1; i < a.n; i++) {
            set(a, i, i, 4 * a.n);
            set(a, i, 0, i % 3 == 0 ? -1 : is_complex(s.precision) ? 0.5 + 0.5 * (Number)I : 1);
        }
        Call copy = copy_call(&call);
        offload(&copy);
        EXPECT(copy.ipiv[s.uplo == 'L' ? 0 : a.n - 1] == (s.uplo == 'L' ? 2 : 1));
        release_call(&copy);
        expect_unblocked_pivots(call);
    }
}

TEST(sytrf_numbers_its_pivots_as_lapack_does)
{
    EACH_VARIANT(s, SYTRF, SYTF2) {
        Call call = given_case(s, 2, (Number[]){0, 1, 0});
        run_and_check(&call);
        EXPECT(call.ipiv[0] == (s.uplo == 'L' ? -2 : -1) && call.ipiv[1] == call.ipiv[0]);
        release_call(&call);
    }
}

TEST(sytrf_takes_a_pivot_of_order_one_at_equality)
{
    EACH_VARIANT(s, SYTRF) {
        const bool single = real_precision(s.precision) == SINGLE;
        const double alpha = single ? (1 + sqrtf(17)) / 8 : (1 + sqrt(17)) / 8,
                     below = alpha - epsilon(s.precision);
        const double ends[][2] = {{alpha, 0}, {below, 0}, {0, alpha}, {0, below}};
        for (int i = 0; i < COUNT(ends); i++) {
            Call call = given_case(s, 2, (Number[]){ends[i][0], 1, ends[i][1]});
            expect_unblocked_pivots(copy_call(&call));
            offload(&call);
            EXPECT((call.ipiv[0] < 0) == i % 2);
            release_call(&call);
        }
    }
}

TEST(sytrf_reports_the_first_zero_pivot_and_goes_on)
{
    EACH_VARIANT(s, SYTRF) {
        const Call call = start_case(sized(s, 0, four_panels()), 4);
        const Dense a = view(&call, A);
        for (int k = sizes()->sytrf_block + 1; k < a.n; k += sizes()->sytrf_block + 1) {
            multiply_by(part(a, k, 0, 1, k), 0);
            multiply_by(part(a, k, k, a.n - k, 1), 0);
        }
        expect_unblocked_pivots(call);
        EXPECT(expect_as_reference(zero_case(s, 3), 0) == (s.uplo == 'L' ? 1 : 3));
    }
}

TEST(sytrf_gives_finite_multipliers_for_subnormal_pivots)
{
    EACH_VARIANT(s, SYTRF) {
        const double t = real_precision(s.precision) == SINGLE ? 0x1p-140 : 0x1p-1060;
        Call single = given_case(s, 2, (Number[]){4 * t, 2 * t, 3 * t});
        Call twin = given_case(s, 3, (Number[]){0, 4 * t, 2 * t, 0, t, 3 * t});
        offload(&single);
        offload(&twin);
        EXPECT(get(view(&single, A), 1, 0) == 0.5);
        EXPECT(get(view(&twin, A), 2, 0) == 0.25 && get(view(&twin, A), 2, 1) == 0.5);
        release_call(&single);
        release_call(&twin);
    }
}

TEST(sytrf_does_not_divide_by_a_zero_when_its_bound_underflows)
{
    EACH_VARIANT(s, SYTRF) {
        Call call = given_case(s, 3, (Number[]){0, 1 / extreme(s), 0, 1, 1, 3});
        run_and_check(&call);
        EXPECT(call.ipiv[s.uplo == 'L' ? 0 : 2] == 2);
        release_call(&call);
    }
}

/* A call of sytrs has the factors that hoist's sytrf made. */
TEST(sytrf_factors_work_with_the_references_sytrs)
{
    EACH_VARIANT(s, SYTRS) {
        Call call = start_case(sized(s, 0, four_panels()), 5), before = copy_call(&call);
        EXPECT(last_call_logged("route=gpu"));
        run_reference(&call);
        EXPECT_AT_MOST(residual_of(&before, &call), tolerance(call.shape));
        release_call(&call);
        release_call(&before);
    }
}

TEST(sytrs_and_sysv_take_many_right_hand_sides)
{
    EACH_VARIANT(s, SYTRS, SYSV) {
        Shape shape = sized(s, 0, 70);
        shape.nrhs = 130;
        check_case(shape, 6);
    }
}

TEST(sysv_factors_without_right_hand_sides_and_does_not_solve_a_singular_system)
{
    EACH_VARIANT(s, SYSV) {
        Shape shape = sized(s, 20, 20);
        EXPECT(expect_as_reference(zero_case(s, 5), 0) > 0);
        shape.nrhs = 0;
        check_case(shape, 7);
    }
}

/* These pivots are in range, so LAPACK computes something with them. */
TEST(sytrs_leaves_pivots_that_sytrf_cannot_make_to_the_next_lapack)
{
    static const int malformed[][3] = {{3, 1, 2}, {-2, -3, 3}};

    EACH_VARIANT(s, SYTRS)
        for (int i = 0; i < COUNT(malformed) && s.uplo == 'L'; i++) {
            Call call = start_case(sized(s, 3, 3), 8);
            memcpy(call.ipiv, malformed[i], sizeof malformed[i]);
            run(&call);
            EXPECT(last_call_logged("route=cpu reason=invalid"));
            release_call(&call);
        }
}
