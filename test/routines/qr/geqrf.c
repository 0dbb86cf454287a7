#include <math.h>
#include <stdlib.h>

#include "numeric/checks.h"
#include "support/products.h"

TEST(geqrf_is_right_around_every_block_width)
{
    const Sizes *z = sizes();
    const int widths[] = {z->qr_tall_leaf, z->qr_leaf,      z->qr_inner_block,
                          z->qr_block,     2 * z->qr_block, (z->qr_arrivals + 2) * z->qr_block};

    EACH_VARIANT(s, GEQRF)
        for (int i = 0; i < COUNT(widths); i++)
            for (int n = widths[i] - 1; n <= widths[i] + 1; n++) {
                check_case(sized(s, n, n), 1);
                check_case(sized(s, n, 2 * n + 1), 2);
                if (n <= z->qr_block + 1)
                    check_case(sized(s, 9 * n, n), 3);
            }
}

/* A leaf's blocks take 16 to 128 rows on the emulator, and four times as many on a card. */
TEST(geqrf_is_right_around_every_leaf_height)
{
    static const int small[] = {32, 40, 64, 96, 160, 288, 416, 544};
    static const int real[] = {32, 160, 2080, 4128, 8224, 33824, 67616, 135176};

    EACH_VARIANT(s, GEQRF)
        for (int i = 0; i < COUNT(small); i++)
            for (int extra = 0; extra <= 1; extra++)
                check_case(sized(s, (sizes()->small ? small : real)[i] + extra, sizes()->qr_leaf + 9), 4);
}

TEST(geqrf_is_right_with_wide_panels)
{
    EACH_VARIANT(s, GEQRF)

        check_case(sized(s, sizes()->qr_wide_from + 11, sizes()->qr_wide_from + 1), 5);
}

TEST(geqrf_is_right_with_more_panels_than_uploads)
{
    EACH_VARIANT(s, GEQRF, GELQF)
        check_case(sized(s, sizes()->qr_leaf + 2, 150 * sizes()->qr_block), 6);
}

/* One height for each kind of leaf. */
static int height(int kind)
{
    return sizes()->small ? (kind ? 450 : 39) : kind ? 70000 : 700;
}

TEST(geqrf_keeps_the_digits_of_columns_of_any_scale)
{
    static const double powers[] = {0, -1, 1.03, -0.1, 0.7, -0.7, 0.1, -0.05, 1, -INFINITY};

    EACH_VARIANT(s, GEQRF)
        for (int kind = 0; kind < 2; kind++)
            for (int step = 1; step <= 3; step += 2) {
                const Call call = start_case(sized(s, height(kind), sizes()->qr_leaf + 9), 7);
                const Dense a = view(&call, A);
                for (int j = 0; j < a.n; j++)
                    multiply_by(part(a, 0, j, a.m, 1), pow(extreme(s), powers[j * step % COUNT(powers)]));
                check_call(call);
            }
}

TEST(geqrf_is_stable_on_dependent_columns)
{
    static const double roundoffs[] = {0, 10, 1e4};

    EACH_VARIANT(s, GEQRF)
        for (int kind = 0; kind < 2; kind++)
            for (int i = 0; i < COUNT(roundoffs); i++) {
                Call call = start_case(sized(s, height(kind), 2 * sizes()->qr_leaf + 3), 8);
                make_low_rank(&call, 1 + i, roundoffs[i] * epsilon(s.precision));
                check_call(call);
            }
}

typedef enum { ON_THE_FIRST, ON_THE_LAST_AS_GIVEN, ON_THE_LAST_TWO, DEPENDENCES } Dependence;

/* The degree goes from 0 to 13. In the second kind, no single pivot shows the condition. In the third, the
 * Cholesky factor has large multipliers. */
static void make_dependent(Dense a, Dependence kind, int degree)
{
    for (int step = 1; step < a.n; step++)
        for (int i = 0, j = kind == ON_THE_LAST_TWO ? step : a.n - step; i < a.m; i++) {
            const Number own = get(a, i, j), last = get(a, i, j - 1);

            set(a, i, j,
                kind == ON_THE_FIRST           ? own + get(a, i, 0) * ldexp(1, degree)
                : kind == ON_THE_LAST_AS_GIVEN ? own + last * degree / 8
                                               : own / (1 + degree) + 2 * last - get(a, i, most(j - 2, 0)));
        }
}

/* A leaf that goes by its Gram matrix would lose the square of its condition number. */
TEST(geqrf_keeps_q_unitary_as_a_leafs_columns_near_dependence)
{
    EACH_VARIANT(s, GEQRF)
        for (int i = 0; i < 14 * DEPENDENCES; i++) {
            Call call = start_case(sized(s, sizes()->small ? 40 : 256, sizes()->qr_leaf), 12);
            const Dense a = view(&call, A);
            Number *const x = uniform_vector(a.m);

            make_dependent(a, (Dependence)(i % DEPENDENCES), i / DEPENDENCES);
            run_and_check(&call);
            EXPECT_AT_MOST(apply_q(a, view(&call, TAU), true, x), 60 * epsilon(s.precision));
            free(x);
            release_call(&call);
        }
}

/* Each column is nearly a combination of the last two. The phases make the Gram matrix complex. */
TEST(geqrf_is_stable_on_a_random_walks_covariances)
{
    EACH_VARIANT(s, GEQRF) {
        const Call call = start_case(sized(s, 362, 128), 14);
        const Dense a = view(&call, A);

        for (int j = 0; j < a.n; j++)
            for (int i = 0; i < a.m; i++)
                set(a, i, j,
                    (a.n + least(i, j)) * (is_complex(s.precision) ? cexp(I * (double)(i * i - j * j)) : 1));
        check_call(call);
    }
}

/* Its reflector is the identity, however independent it is of the others. */
TEST(geqrf_skips_a_column_that_is_already_reduced)
{
    EACH_VARIANT(s, GEQRF) {
        Call call = start_case(sized(s, 8 * sizes()->qr_leaf, sizes()->qr_leaf), 13);
        const Dense a = view(&call, A);

        multiply_by(part(a, 0, 2, a.m, 1), 0);
        multiply_by(part(a, 2, 0, 1, 2), 0);
        set(a, 2, 2, 3);
        run_and_check(&call);
        EXPECT(get(view(&call, TAU), 2, 0) == 0 && get(a, 2, 2) == 3);
        release_call(&call);
    }
}

TEST(geqrf_leaves_a_triangular_matrix_with_a_real_diagonal_as_it_is)
{
    EACH_VARIANT(s, GEQRF)
        for (int kind = 0; kind < 2; kind++) {
            Call call = start_case(sized(s, height(kind), 2 * sizes()->qr_leaf + 1), 9);
            const Dense a = view(&call, A);
            for (int j = 0; j < a.n; j++) {
                multiply_by(part(a, j + 1, j, a.m - j - 1, 1), 0);
                set(a, j, j, creal(get(a, j, j)));
            }
            Call before = copy_call(&call);
            offload(&call);
            EXPECT(distance_in(a, view(&before, A), whole(a.m, a.n)) == 0);
            EXPECT(norm_in(view(&call, TAU), whole(a.n, 1)) == 0);
            release_call(&before);
            release_call(&call);
        }
}

TEST(geqrf_takes_twenty_million_rows)
{
    if (sizes()->small)
        skip("too slow with small blocks");
    else
        check_case(sized(plain_shape(GEQRF, DOUBLE), 20000003, 3), 10);
}
