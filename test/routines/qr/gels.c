#include <math.h>

#include "numeric/checks.h"

static void check_tall_and_wide(Shape s, int m, int n, int nrhs, uint64_t seed)
{
    for (int wide = 0; wide <= (m != n); wide++) {
        Shape shape = sized(s, wide ? n : m, wide ? m : n);
        shape.nrhs = nrhs;
        check_case(shape, seed);
    }
}

TEST(gels_is_right_around_every_block_width)
{
    const int widths[] = {sizes()->qr_leaf, sizes()->qr_block};

    EACH_VARIANT(s, GELS)
        for (int i = 0; i < COUNT(widths); i++)
            for (int n = widths[i] - 1; n <= widths[i] + 1; n++) {
                check_tall_and_wide(s, n, n, 1, 1);
                check_tall_and_wide(s, n + 9, n, 2, 2);
            }
}

TEST(gels_takes_many_right_hand_sides)
{
    EACH_VARIANT(s, GELS) {
        check_tall_and_wide(s, sizes()->qr_block + 30, sizes()->qr_block + 2, 3 * sizes()->qr_block + 1, 3);
        check_tall_and_wide(s, 5, 3, 1100, 4);
    }
}

TEST(gels_is_right_on_very_tall_and_very_wide_matrices)
{
    EACH_VARIANT(s, GELS)
        check_tall_and_wide(s, sizes()->small ? 500 : 100001, sizes()->qr_leaf + 9, 2, 5);
}

static Call tall_or_wide(Shape s, int wide, int n, uint64_t seed)
{
    return start_case(sized(s, wide ? n : n + 15, wide ? n + 15 : n), seed);
}

/* This also holds Q's reflectors, the rows of B below the solution, and the minimum norm to the reference's.
 */
TEST(gels_gives_the_results_of_the_reference_beyond_one_panel)
{
    EACH_VARIANT(s, GELS)
        for (int wide = 0; wide <= 1; wide++) {
            const Call call = tall_or_wide(s, wide, sizes()->qr_block + 9, 6);
            EXPECT(expect_as_reference(call, tolerance(call.shape)) == 0);
        }
}

TEST(gels_is_stable_on_ill_conditioned_matrices)
{
    EACH_VARIANT(s, GELS)
        for (int wide = 0; wide <= 1; wide++) {
            Call call = tall_or_wide(s, wide, 2 * sizes()->qr_block + 7, 7);
            make_low_rank(&call, 3, 100 * epsilon(s.precision));
            check_call(call);
        }
}

/* LAPACK scales beyond 1e31 or 1e292, and their inverses. */
TEST(gels_scales_extreme_matrices_as_lapack_does)
{
    const struct {
        int a, b;
    } sides[] = {{-1, -1}, {1, 1}, {-1, 0}, {0, 1}, {1, 0}, {0, -1}};

    EACH_VARIANT(s, GELS)
        for (int wide = 0; wide <= 1; wide++)
            for (int i = 0; i < COUNT(sides); i++) {
                const Call call = tall_or_wide(s, wide, 14, 8);
                multiply_by(view(&call, A), pow(1e4 * extreme(s), sides[i].a));
                multiply_by(view(&call, B), pow(1e4 * extreme(s), sides[i].b));
                EXPECT(expect_as_reference(call, tolerance(call.shape)) == 0);
            }
}

TEST(gels_on_a_zero_matrix_clears_b)
{
    EACH_VARIANT(s, GELS)
        for (int wide = 0; wide <= 1; wide++) {
            const Call call = tall_or_wide(s, wide, 14, 9);
            multiply_by(view(&call, A), 0);
            EXPECT(expect_as_reference(call, 0) == 0);
        }
}

TEST(gels_reports_the_first_zero_on_the_diagonal)
{
    EACH_VARIANT(s, GELS)
        for (int wide = 0; wide <= 1; wide++) {
            const Call call = tall_or_wide(s, wide, 40, 10);
            const Dense a = view(&call, A);
            multiply_by(part(a, 0, 33, a.m, 1), 0);
            multiply_by(part(a, 0, 36, a.m, 1), 0);
            EXPECT(expect_as_reference(call, tolerance(call.shape)) == 34);
        }
}

TEST(gels_without_columns_clears_b)
{
    EACH_VARIANT(s, GELS) {
        Call call = start_case(sized(s, 4, 0), 11);
        run(&call);
        EXPECT(last_call_logged("route=cpu reason=empty"));
        EXPECT(call.info == 0 && norm_in(view(&call, B), whole(4, call.shape.nrhs)) == 0);
        release_call(&call);
    }
}
