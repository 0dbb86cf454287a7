/* The special cases of the LU factorization, its solves and its inverse. */
#include <math.h>
#include <string.h>

#include "numeric/checks.h"

/* The elements are in rows. */
static Call case_of(Shape s, int n, const Number *elements)
{
    const Call call = start_case(sized(s, n, n), 1);

    for (int i = 0; i < n * n; i++)
        set(view(&call, A), i / n, i % n, elements[i]);
    return call;
}

TEST(getrf_is_right_around_every_block_size)
{
    const int orders[] = {sizes()->lu_leaf, 2 * sizes()->lu_leaf, sizes()->lu_block,
                          (1 + sizes()->lu_arrivals) * sizes()->lu_block};

    EACH_VARIANT(s, GETRF, GESV)
        for (int i = 0; i < 3 * COUNT(orders); i++) {
            const int n = orders[i / 3] + i % 3 - 1;

            check_case(sized(s, n, n), (uint64_t)i);
            if (takes(s, ARG_M))
                check_case(i % 2 ? sized(s, 3 * n, n) : sized(s, n, 3 * n), (uint64_t)i);
        }
}

/* One block and several, with one row for each thread and with two, and then in memory. */
TEST(getrf_is_right_at_every_leaf_height)
{
    const int block = sizes()->small ? 64 : 256,
              tallest = sizes()->small ? sizes()->lu_register_rows : 132 * 2 * block;
    const int heights[] = {block,       2 * block, 3 * block, sizes()->lu_leaf_blocks * block,
                           tallest / 2, tallest};

    EACH_VARIANT(s, GETRF)
        for (int i = 0; i < 2 * COUNT(heights); i++)
            check_case(sized(s, heights[i / 2] + i % 2, sizes()->lu_leaf + 9), (uint64_t)i);
}

TEST(getrf_is_right_with_wide_panels)
{
    EACH_VARIANT(s, GETRF)
        if (sizes()->small)
            check_case(sized(s, sizes()->lu_wide_from + 9, sizes()->lu_wide_from + 3), 1);
    if (!sizes()->small)
        skip("the benchmark has such orders");
}

TEST(getrf_goes_on_past_a_zero_pivot)
{
    EACH_VARIANT(s, GETRF) {
        Call call = case_of(s, 3, (const Number[]){1, 1, 1, 1, 1, 1, 1, 1, 1});

        run_and_check(&call);
        EXPECT(call.info == 2 && memcmp(call.ipiv, (const int[]){1, 2, 3}, 3 * sizeof(int)) == 0);
        release_call(&call);
    }
}

TEST(getrf_reports_the_first_zero_pivot_and_gesv_then_leaves_b)
{
    const int width = sizes()->lu_block, n = 2 * width + 3,
              columns[] = {0, sizes()->lu_leaf, width - 1, width, n - 1};

    EACH_VARIANT(s, GETRF, GESV)
        for (int i = 0; i < COUNT(columns); i++) {
            Call call = start_case(sized(s, n, n), 2);

            multiply_by(part(view(&call, A), 0, columns[i], n, 1), 0);
            multiply_by(part(view(&call, A), 0, n - 1, n, 1), 0);
            Call before = copy_call(&call);
            run_and_check(&call);
            EXPECT(call.info == columns[i] + 1);
            EXPECT(memcmp(view(&call, B).data, view(&before, B).data, stored_bytes(&call.arrays[B])) == 0);
            release_call(&call);
            release_call(&before);
        }
}

TEST(getrf_takes_the_first_of_equal_pivots)
{
    EACH_VARIANT(s, GETRF) {
        Call call = case_of(s, 3, (const Number[]){1, 2, 0, -1, 0, 1, 1, 1, 3});

        run_and_check(&call);
        EXPECT(call.info == 0 && memcmp(call.ipiv, (const int[]){1, 2, 3}, 3 * sizeof(int)) == 0);
        release_call(&call);
    }
}

/* Elements of 1 and -1 keep the first steps exact, with ties among all warps and blocks. */
TEST(getrf_breaks_ties_by_the_rows_present_places)
{
    const int heights[] = {40, 190, 700, 70000};

    EACH_VARIANT(s, GETRF)
        for (int k = 0; k < COUNT(heights) - sizes()->small; k++) {
            Call call = start_case(sized(s, heights[k], 3), 3);
            const Dense a = view(&call, A);

            for (int i = 0; i < 3 * a.m; i++)
                set(a, i % a.m, i / a.m, i < a.m / 2 ? 0 : copysign(1, creal(get(a, i % a.m, i / a.m))));
            set(a, 0, 1, 2);
            EXPECT(expect_as_reference(call, 0) == 0);
        }
}

TEST(getrf_measures_a_complex_pivot_by_the_sum_of_its_parts)
{
    skip_if_precisions_lack("cz");
    EACH_VARIANT(s, GETRF)
        if (is_complex(s.precision)) {
            Call call = case_of(s, 2, (const Number[]){5, 1, 3 + 3 * I, 1}),
                 turned = case_of(s, 2, (const Number[]){I, 0, 0, I});

            run_and_check(&call);
            EXPECT(call.ipiv[0] == 2);
            release_call(&call);
            check_call(turned);
        }
}

TEST(getrf_divides_by_a_subnormal_pivot)
{
    EACH_VARIANT(s, GETRF) {
        const double tiny = real_precision(s.precision) == SINGLE ? (float)1e-40 : 1e-310;
        Call call = case_of(s, 2, (const Number[]){2 * tiny, 0, tiny, 1});

        offload(&call);
        EXPECT(call.info == 0);
        EXPECT_AT_MOST(cabs(get(view(&call, A), 1, 0) - 0.5),
                       is_complex(s.precision) ? 2 * epsilon(s.precision) : 0);
        release_call(&call);
    }
}

TEST(gesv_factors_without_right_hand_sides)
{
    EACH_VARIANT(s, GESV) {
        Shape shape = sized(s, 0, 23);
        shape.nrhs = 0;
        check_case(shape, 4);
    }
}

TEST(solvers_are_right_over_several_runs_of_right_hand_sides)
{
    EACH_VARIANT(s, GESV, GETRS, POSV, POTRS, TRTRS) {
        Shape shape = sized(s, 0, 27);
        shape.nrhs = 2 * most(sizes()->solve_columns, shape.n) + 1;
        check_case(shape, 5);
    }
}

/* gesv's right-hand sides then arrive over several panels too. */
TEST(solvers_are_right_over_several_blocks_of_rows)
{
    skip_if_precisions_lack(sizes()->small ? "sdcz" : "d");
    EACH_VARIANT(s, GESV, GETRS, POSV, POTRS, TRTRS)
        if (sizes()->small || s.precision == DOUBLE) {
            Shape shape = sized(s, 0, sizes()->small ? 70 : sizes()->solve_rows + 70);
            shape.nrhs = sizes()->solve_rows + 15;
            check_case(shape, 5);
        }
}

/* Every element of this inverse is a product, so nothing depends on the order of a sum. */
TEST(getri_of_a_triangle_of_order_2_has_the_references_bits)
{
    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, GETRI)
        for (uint64_t seed = 1; seed <= 20 && !is_complex(s.precision); seed++) {
            Call call = start_case(sized(s, 0, 2), seed);

            set(view(&call, A), 1, 0, 0);
            Call reference = copy_call(&call);
            offload(&call);
            run_reference(&reference);
            for (int i = 0; i < 4; i++)
                EXPECT(get(view(&call, A), i % 2, i / 2) == get(view(&reference, A), i % 2, i / 2));
            release_call(&call);
            release_call(&reference);
        }
}

TEST(getri_of_min_i_j_is_tridiagonal)
{
    enum { N = 255 };

    EACH_VARIANT(s, GETRI) {
        const int n = sizes()->small && s.precision != DOUBLE ? 55 : N;
        Call call = start_case(sized(s, 0, n), 6);
        const Dense a = view(&call, A);
        bool is_exact = true;

        for (int i = 0; i < n * n; i++)
            set(view(&call, FACTORED), i % n, i / n, 1 + least(i % n, i / n));
        scale_input(&call, 1);
        offload(&call);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                is_exact &= get(a, i, j) == (i == j ? 2 - (i == n - 1) : -(i == j + 1 || j == i + 1));
        EXPECT(call.info == 0 && is_exact);
        release_call(&call);
    }
}

TEST(getri_is_right_over_several_runs_of_rows)
{
    skip_if_precisions_lack(sizes()->small ? "sdcz" : "d");
    EACH_VARIANT(s, GETRI)
        if (sizes()->small || s.precision == DOUBLE)
            check_case(sized(s, 0, 2 * sizes()->solve_columns + 3), 7);
}

TEST(an_ipiv_that_getrf_cannot_have_made_is_forwarded)
{
    EACH_VARIANT(s, GETRS, GETRI) {
        Call call = small_case(s, 8);

        call.ipiv[5] = 2;
        Call forwarded = copy_call(&call);
        run(&call);
        EXPECT(last_call_logged("route=cpu reason=invalid"));
        run_next_lapack(&forwarded);
        EXPECT(same_results(&call, &forwarded));
        release_call(&call);
        release_call(&forwarded);
    }
}
