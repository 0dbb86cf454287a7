#include <math.h>

#include "calls.h"
#include "support/lapack.h"
#include "support/residual.h"

static void check_both(Dense a, uint64_t seed)
{
    symmetrize(a);
    check_case(SYTRD, 'L', copy_of(a), 0, seed);
    check_case(SYTRD, 'U', a, 0, seed);
}

static int three_panels(void)
{
    return sizes()->sytrd_tail + 3 * sizes()->sytrd_block;
}

/* An H100 holds a tail of order 1848, and an A100 one of 1476. A product's strips are 64 or 128 rows high. */
TEST(sytrd_is_right_around_every_block_size)
{
    static const int small[] = {2, 5, 9, 15, 21, 64, 70, 128, 192};
    static const int real[] = {2, 5, 132, 264, 512, 1476, 1848, 1912, 2176};

    for (int i = 0; i < COUNT(small); i++)
        for (int extra = -1; extra <= 1; extra++) {
            const int n = (sizes()->small ? small : real)[i] + extra;
            check_both(random_matrix(n, n, 1), 1);
        }
}

TEST(sytrd_is_right_on_random_orders)
{
    uint64_t state = 4;
    for (uint64_t seed = 0; seed < 6; seed++) {
        const int n = random_size(&state, sizes()->small ? 100 : 5000);
        check_both(random_matrix(n, n, seed), seed);
    }
}

TEST(sytrd_gives_the_result_of_the_unblocked_reference)
{
    const int n = sizes()->small ? three_panels() : 300;

    for (const char *uplo = "LU"; *uplo; uplo++) {
        const Dense a = random_matrix(n, n, 2);
        symmetrize(a);
        Call call = new_call(SYTRD, *uplo, a, 0), reference = copy_call(&call);
        describe_call(&call, 2);
        run_and_check(&call);
        dsytd2_(uplo, &n, reference.a.data, &reference.a.ld, reference.d.data, reference.e.data,
                reference.tau.data, &reference.info);
        /* T is far less well determined than the product of the factors. */
        EXPECT_AT_MOST(relative_distance(call.d, reference.d), 1e-9);
        EXPECT_AT_MOST(relative_distance(call.e, reference.e), 1e-9);
        EXPECT_AT_MOST(relative_distance(call.tau, reference.tau), 1e-9);
        release_call(&call);
        release_call(&reference);
    }
}

TEST(sytrd_is_stable_on_low_rank_and_graded_matrices)
{
    const int n = three_panels();
    const Dense graded = random_matrix(n, n, 3), ones = zeros(n, n);

    for (int j = 0; j < n; j++) {
        const double factor = pow(10, 250 - 500.0 * j / n);
        for (int i = 0; i < n; i++) {
            *at(graded, i, j) *= factor;
            *at(ones, i, j) = 1;
        }
    }
    check_both(graded, 3);
    check_both(ones, 0);
    check_both(low_rank_matrix(n, n, 4, 4), 4);
}

TEST(sytrd_leaves_a_tridiagonal_matrix_as_it_is)
{
    const int n = three_panels();
    const Dense a = zeros(n, n);

    for (int i = 0; i < n; i++) {
        *at(a, i, i) = i - 5;
        if (i > 0)
            *at(a, i, i - 1) = *at(a, i - 1, i) = i % 4 - 1;
    }
    Call call = new_call(SYTRD, 'L', a, 0);
    run_and_check(&call);
    EXPECT(frobenius_norm(call.tau) == 0);
    for (int i = 1; i < n; i++)
        EXPECT(call.d.data[i] == i - 5 && call.e.data[i - 1] == i % 4 - 1);
    release_call(&call);
}
