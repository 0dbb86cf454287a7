/* Forward errors of eigenvalues on uneven input, beside the reference's. The input is Hermitian, so that
 * Jacobi's method gives the exact ones. */
#include <math.h>
#include <stdlib.h>

#include "numeric/checks.h"
#include "properties/accuracy.h"
#include "schur.h"

static Solution solve(const Call *call)
{
    const Precise a = mirrored(view(call, A), true);
    return (Solution){a, precise_eigenproblem(a, false)};
}

static void judge(const Call *call, Solution exact, Errors *errors)
{
    const int n = call->shape.n;

    for (int j = 0; j < n; j++) {
        long double error = INFINITY;

        for (int k = 0; k < n; k++)
            error = fminl(error, cabsl(eigenvalue_at(call, k) / *at(exact.numbers, j, j) - 1));
        note(errors, NUMBERS, j, n, error);
    }
}

static void compare_eigenvalues(Shape s, int n, Input input)
{
    compare(sized(with_options(s, "NN"), n, n), input, &(Family){solve, judge});
}

TEST(geev_keeps_the_references_digits)
{
    const int n = 37, bandwidths[] = {1, 3, n - 1};

    EACH_VARIANT(s, GEEV)
        for (Unevenness kind = 0; kind < OVERLAPS; kind++)
            for (int k = 0; k < COUNT(bandwidths); k++)
                if (is_due(7))
                    compare_eigenvalues(s, n, (Input){kind, bandwidths[k]});
}

/* From order 76 on the reference deflates early, in small windows, and then loses nothing on these. */
TEST(geev_keeps_the_digits_of_a_chain_that_is_large_at_the_bottom)
{
    EACH_VARIANT(s, GEEV) {
        compare_eigenvalues(s, 80, (Input){RISING, 1});
        compare_eigenvalues(s, 80, (Input){VALLEY, 1});
    }
}

static double median_distance(const Call *call, const Call *other)
{
    const int n = call->shape.n;
    double distances[n];

    for (int j = 0; j < n; j++) {
        double nearest = INFINITY;
        int k = j;

        for (int i = 0; i < n; i++)
            nearest = fmin(nearest, cabs(eigenvalue_at(call, i) / eigenvalue_at(other, j) - 1));
        for (; k > 0 && distances[k - 1] > nearest; k--)
            distances[k] = distances[k - 1];
        distances[k] = nearest;
    }
    return distances[n / 2];
}

/* Its eigenvalues have both signs. The reference is given the chain with its large end on top, where it is at
 * its best. */
TEST(geev_keeps_the_digits_of_a_long_chain_in_either_direction)
{
    const int n = 200;

    EACH_VARIANT(s, GEEV) {
        Call rising = start_case(sized(with_options(s, "NN"), n, n), 1), falling = copy_call(&rising);

        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) {
                const double size = pow(epsilon(s.precision), (i + j) / (2.0 * n));
                const Number x = abs(i - j) > 1 ? 0 : size * get(view(&falling, A), i, j);

                set(view(&falling, A), i, j, x);
                set(view(&rising, A), n - 1 - i, n - 1 - j, x);
            }
        offload(&rising);
        run_reference(&falling);
        EXPECT_AT_MOST(median_distance(&rising, &falling), n * epsilon(s.precision) / 4);
        release_call(&rising);
        release_call(&falling);
    }
}

/* In one window, two complex shifts at a time would cost its small eigenvalues six times the error. */
TEST(geev_keeps_all_the_digits_of_a_scattered_chain)
{
    EACH_VARIANT(s, GEEV)
        compare_within(3, 18, sized(with_options(s, "NN"), 37, 37), (Input){SCATTERED, 1},
                       &(Family){solve, judge});
}
