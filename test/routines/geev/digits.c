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
        compare_eigenvalues(s, 110, (Input){RISING, 1});
        compare_eigenvalues(s, 80, (Input){VALLEY, 1});
    }
}
