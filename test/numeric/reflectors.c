/* The conventions of LAPACK's larfg, in each kernel that makes reflectors. */
#include <float.h>
#include <math.h>

#include "calls.h"
#include "support/routes.h"

static const struct {
    double alpha, x;
    double beta, v, tau;
} cases[] = {
    {3, 4, -5, 0.5, 1.6},
    {-3, 4, 5, -0.5, 1.6},
    {0.0, 2, -2, 1, 1},
    {-0.0, 2, 2, -1, 1},
    {7, 0, 7, 0, 0},
    {-7, 0, -7, 0, 0},
    {0, 0, 0, 0, 0},
    {1, 1e-200, -1, 5e-201, 2},
    {1e-200, 1, -1, 1, 1},
    {1e300, 1e-300, -1e300, 0, 2},
    {3e200, 4e200, -5e200, 0.5, 1.6},
    {3e-200, 4e-200, -5e-200, 0.5, 1.6},
    {3e307, 4e307, -5e307, 0.5, 1.6},
    {0x3p-1070, 0x4p-1070, -0x5p-1070, 0.5, 1.6},
};

static void expect_case(int i, double beta, double v, double tau)
{
    EXPECT(last_call_logged("route=gpu"));
    EXPECT_AT_MOST(fabs(beta - cases[i].beta), 2 * DBL_EPSILON * fabs(cases[i].beta));
    EXPECT_AT_MOST(fabs(v - cases[i].v), 2 * DBL_EPSILON * fabs(cases[i].v));
    EXPECT_AT_MOST(fabs(tau - cases[i].tau), 2 * DBL_EPSILON * cases[i].tau);
}

TEST(geqrf_makes_the_reflectors_that_lapack_makes)
{
    const int heights[] = {2, 38, sizes()->small ? 500 : 70000};

    for (int k = 0; k < COUNT(heights); k++)
        for (int i = 0; i < COUNT(cases); i++) {
            const int m = heights[k];
            Call call = new_call(GEQRF, ' ', zeros(m, 1), 0);
            describe("dgeqrf m=%d on (%g, 0, ..., %g)", m, cases[i].alpha, cases[i].x);
            call.a.data[0] = cases[i].alpha;
            call.a.data[m - 1] = cases[i].x;
            run(&call);
            expect_case(i, call.a.data[0], call.a.data[m - 1], call.tau.data[0]);
            release_call(&call);
        }
}

TEST(sytrd_makes_the_reflectors_that_lapack_makes)
{
    const int orders[] = {3, sizes()->sytrd_tail + 1};

    for (int k = 0; k < COUNT(orders); k++)
        for (int i = 0; i < COUNT(cases); i++) {
            const int n = orders[k];
            Call call = new_call(SYTRD, 'L', zeros(n, n), 0);
            describe("dsytrd n=%d on (%g, 0, ..., %g)", n, cases[i].alpha, cases[i].x);
            call.a.data[1] = cases[i].alpha;
            call.a.data[n - 1] = cases[i].x;
            run(&call);
            expect_case(i, call.e.data[0], call.a.data[n - 1], call.tau.data[0]);
            release_call(&call);
        }
}
