/* Eigenproblems with known answers, whose small eigenvalues lie beside huge elements. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "numeric/checks.h"
#include "properties/uneven.h"

static double lowest_of_chain(int n)
{
    return pow(2 * sin(M_PI / (2 * n + 2)), 2);
}

/* The second differences of order n - 4, and then four huge elements of which the first may be coupled to
 * them. */
static Call padded_chain(Shape s, double penalty, bool is_coupled)
{
    const Call call = start_case(s, 1);

    for (int j = 0; j < s.n; j++)
        for (int i = j; i < s.n; i++)
            set(view(&call, A), i, j,
                i == j                                   ? j < s.n - 4 ? 2 : penalty
                : i == j + 1 && i < s.n - 4 + is_coupled ? -1
                                                         : 0);
    return call;
}

/* The chain's own norm is 4, and the error is held to that. */
TEST(eigensolvers_find_a_chain_beside_huge_elements)
{
    EACH_VARIANT(s, SYEV, SYEVD, SYEVR, SYEVX)
        for (int i = 0; i < 2; i++) {
            s.range = 'A';
            const int n = sizes()->small ? 60 : 500;
            Call call = padded_chain(sized(s, 0, n + 4), i ? extreme(s) : 1e12, i);
            offload(&call);
            EXPECT_AT_MOST(cabs(get(view(&call, D), 0, 0) - lowest_of_chain(n)), 16 * epsilon(s.precision));
            for (int k = 0; k < n && wants_vectors(s); k++)
                EXPECT_AT_MOST(fabs(cabs(get(eigenvectors_of(&call), k, 0)) -
                                    sqrt(2.0 / (n + 1)) * sin(M_PI * (k + 1) / (n + 1))),
                               epsilon(s.precision) / lowest_of_chain(n));
            release_call(&call);
        }
}

/* With a zero diagonal, the elements beside it determine every eigenvalue to a few units in its last place.
 * The product of the positive ones is that of every other element. */
TEST(eigensolvers_with_an_abstol_meet_the_smallest)
{
    enum { N = 40 };

    EACH_VARIANT(s, SYEVR, SYEVX) {
        s.range = 'A';
        s.abstol = 2 * (real_precision(s.precision) == SINGLE ? FLT_MIN : DBL_MIN);
        Call call = start_case(sized(s, 0, N), 2);
        double product = 1;

        for (int j = 0; j < N; j++)
            for (int i = j; i < N; i++)
                set(view(&call, A), i, j, i != j + 1 ? 0 : j % 2 ? 1 : 0.125);
        offload(&call);
        for (int i = N / 2; i < N; i++)
            product *= creal(get(view(&call, D), i, 0)) / 0.125;
        EXPECT_AT_MOST(fabs(product - 1), 2 * N * epsilon(s.precision));
        release_call(&call);
    }
}

/* Hydrogen in 60 Gaussians. In the first basis B's condition is 1e12, and the second spans 16 decades. */
TEST(eigensolvers_find_hydrogens_ground_state_in_either_triangle)
{
    static const struct {
        double first, ratio, energy, bound;
    } bases[] = {{0.02, 1.37, -0.5, 1e-10}, {0.01, 1.8671810912919207, -0.4999999998734883, 1e-11}};
    const char *const precisions = getenv("TEST_PRECISIONS");
    enum { N = 60 };

    EACH_VARIANT(s, SYGV, SYGVD, SYGVX)
        for (int k = 0; k < COUNT(bases) && real_precision(s.precision) == DOUBLE; k++) {
            s.range = 'A';
            s.itype = 1;
            Call call = start_case(sized(s, 0, N), 3);
            set_gaussians(&call, bases[k].first, bases[k].ratio, s.uplo == 'U');
            offload(&call);
            EXPECT_AT_MOST(cabs(get(view(&call, D), 0, 0) / bases[k].energy - 1), bases[k].bound);
            release_call(&call);
        }
    if (precisions && !strpbrk(precisions, "dz"))
        skip("it needs double precision");
}
