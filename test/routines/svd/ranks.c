/* The hard cases of the routines that reveal a rank. */
#include <math.h>
#include <string.h>

#include "numeric/checks.h"
#include "svd.h"

static Call diagonal_case(Shape s, int n, const double *diagonal)
{
    const Call call = start_case(sized(s, n, n), 1);

    for (int i = 0; i < n * n; i++)
        set(view(&call, A), i % n, i / n, i % (n + 1) ? 0 : diagonal[i % n]);
    return call;
}

TEST(least_squares_of_equal_columns_have_the_minimum_norm)
{
    EACH_VARIANT(s, GELSD, GELSS, GELSY) {
        Shape shape = sized(s, 3, 2);
        shape.nrhs = 1;
        shape.rcond = real_precision(s.precision) == SINGLE ? 1e-5 : 1e-10;
        Call call = start_case(shape, 1);

        for (int i = 0; i < 6; i++) {
            set(view(&call, A), i % 3, i / 3, 1);
            set(view(&call, B), i % 3, 0, 1 + i % 3);
        }
        run_and_check(&call);
        EXPECT(call.found == 1);
        for (int i = 0; i < 2; i++)
            EXPECT_AT_MOST(cabs(get(view(&call, B), i, 0) - 1), 16 * epsilon(s.precision));
        release_call(&call);
    }
}

TEST(least_squares_of_low_rank_are_the_references)
{
    const int n = (int)sizes()->two_stage_svd_from + 3;

    EACH_VARIANT(s, GELSD, GELSS, GELSY)
        for (int i = 0; i < 3; i++) {
            Shape shape = sized(s, (int[]){2 * n, n, 13}[i], (int[]){n, n + 4, 13}[i]);
            shape.rcond = sqrt(epsilon(s.precision));
            Call call = start_case(shape, 2);

            make_low_rank(&call, 6, 0);
            Call reference = copy_call(&call);
            run_and_check(&call);
            run_reference(&reference);
            EXPECT(call.found == 6 && reference.found == 6);
            EXPECT_AT_MOST(distance_in(view(&call, B), view(&reference, B), whole(shape.n, shape.nrhs)),
                           10 * tolerance(shape));
            release_call(&call);
            release_call(&reference);
        }
}

TEST(least_squares_with_a_zero_matrix_give_zeros)
{
    EACH_VARIANT(s, GELSD, GELSS, GELSY)
        for (int m = 4; m <= 8; m += 4) {
            Call call = start_case(sized(s, m, 6), 3);

            multiply_by(view(&call, A), 0);
            offload(&call);
            EXPECT(call.found == 0 && call.info == 0 && norm_in(view(&call, B), call.arrays[B].written) == 0);
            release_call(&call);
        }
}

TEST(gelss_without_right_hand_sides_returns_the_decomposition)
{
    EACH_VARIANT(s, GELSS)
        for (int m = 4; m <= 16; m += 6) {
            Shape shape = sized(s, m, 9);
            shape.nrhs = 0;
            Call call = start_case(shape, 3), before = copy_call(&call);

            offload(&call);
            EXPECT(call.found == least(m, 9));
            EXPECT_AT_MOST(svd_residual(&before, &call), tolerance(shape));
            release_call(&call);
            release_call(&before);
        }
}

/* The values lie on both sides of each default, and on a threshold. */
TEST(rank_follows_each_routines_own_rule)
{
    static const double rconds[] = {-1, 0, 0.25, 0.3, 1, 2};

    EACH_VARIANT(s, GELSD, GELSS, GELSY)
        for (int i = 0; i < COUNT(rconds); i++) {
            const double u = epsilon(s.precision);

            s.rcond = rconds[i];
            Call call = diagonal_case(s, 6, (double[]){1, 0.5, 0.25, 3 * u, 1.5 * u, u / 2}),
                 reference = copy_call(&call);
            offload(&call);
            run_reference(&reference);
            describe("%s rcond=%g: rank %d, and the reference's %d", name_of(s).text, s.rcond, call.found,
                     reference.found);
            EXPECT(call.found == reference.found);
            EXPECT_AT_MOST(distance_in(view(&call, B), view(&reference, B), call.arrays[B].written), 16 * u);
            release_call(&call);
            release_call(&reference);
        }
}

TEST(a_tight_cluster_has_full_rank)
{
    enum { N = 64 };
    double diagonal[N];

    EACH_VARIANT(s, GELSD) {
        for (int k = 0; k < N; k++)
            diagonal[k] = 1 + 2 * k * epsilon(s.precision);
        Call call = diagonal_case(s, N, diagonal);
        run_and_check(&call);
        EXPECT(call.found == N);
        release_call(&call);
    }
}

/* On such a spectrum the rank depends on every step of the estimate. */
TEST(gelsy_estimates_the_references_rank)
{
    EACH_VARIANT(s, GELSY)
        for (uint64_t seed = 1; seed <= 6; seed++) {
            s.rcond = pow(0.3, (double)seed);
            Call call = start_case(sized(s, 24, 24), seed);

            for (int i = 0; i < 24; i++)
                multiply_by(part(view(&call, A), i, 0, 1, 24), pow(0.8, i));
            Call reference = copy_call(&call);
            offload(&call);
            run_reference(&reference);
            EXPECT(call.found == reference.found && call.found > 0);
            EXPECT_AT_MOST(
                distance_in(view(&call, A), view(&reference, A), band(call.found, call.found, -FAR, 0)),
                tolerance(call.shape));
            release_call(&call);
            release_call(&reference);
        }
}

TEST(geqp3_takes_a_fixed_column_first_and_then_the_longest)
{
    EACH_VARIANT(s, GEQP3) {
        Call call = diagonal_case(s, 3, (double[]){1, 3, 2});

        call.ipiv[2] = 1;
        run_and_check(&call);
        EXPECT(memcmp(call.ipiv, (int[]){3, 2, 1}, 3 * sizeof(int)) == 0);
        release_call(&call);
    }
}

/* More may be fixed than there are rows. */
TEST(fixed_columns_move_as_in_the_reference)
{
    EACH_VARIANT(s, GEQP3, GELSY)
        for (int period = 2; period <= 7; period += 5) {
            Call call = start_case(sized(s, 14, 40), 4);

            for (int j = 1; j < call.shape.n; j += period)
                call.ipiv[j] = j % 3 ? 5 : -1;
            expect_as_reference(call, 10 * tolerance(call.shape));
        }
}

/* Downdated norms cancel in the first two, and squares leave the range in the last. */
TEST(geqp3_stays_greedy_where_norms_are_hard_to_keep)
{
    const int n = 3 * (int)sizes()->geqp3_block + 2;

    EACH_VARIANT(s, GEQP3)
        for (int kind = 0; kind < 4; kind++) {
            Call call = start_case(sized(s, n + 5, n), (uint64_t)kind);
            const Dense a = view(&call, A);

            if (kind < 2)
                make_low_rank(&call, 4, kind * 1e-4);
            for (int j = 0; j < n && kind >= 2; j++)
                multiply_by(kind == 2 ? part(a, j, 0, 1, n) : part(a, 0, j, a.m, 1),
                            pow(extreme(s), (j * 7 % n - n / 2.0) / n * (kind == 2 ? 1 : 2)));
            check_call(call);
        }
}
