/* The conventions of LAPACK's larfg, in each kernel that makes reflectors. */
#include <math.h>

#include "numeric/checks.h"

typedef struct {
    Number alpha, x;
    Number beta, v, tau;
} Case;

typedef void Check(Shape shape, Case c);

static void each_case(Shape s, Check *check)
{
    const bool single = real_precision(s.precision) == SINGLE;
    const double big = single ? 0x1p100 : 0x1p700, top = single ? 0x1p122 : 0x1p1018;
    const double subnormal = single ? 0x1p-145 : 0x1p-1070;
    const Case real_cases[] = {
        {3, 4, -5, 0.5, 1.6},
        {-3, 4, 5, -0.5, 1.6},
        {0.0, 2, -2, 1, 1},
        {-0.0, 2, 2, -1, 1},
        {7, 0, 7, 0, 0},
        {-7, 0, -7, 0, 0},
        {0, 0, 0, 0, 0},
        {1, 1 / big, -1, 0.5 / big, 2},
        {1 / big, 1, -1, 1, 1},
        {big, 1 / big, -big, 0, 2},
        {3 * big, 4 * big, -5 * big, 0.5, 1.6},
        {3 / big, 4 / big, -5 / big, 0.5, 1.6},
        {3 * top, 4 * top, -5 * top, 0.5, 1.6},
        {3 * subnormal, 4 * subnormal, -5 * subnormal, 0.5, 1.6},
    };
    const Case complex_cases[] = {
        {I, 0, -1, 0, 1 + I},
        {I / big, 0, -1 / big, 0, 1 + I},
        {3, 4 * I, -5, 0.5 * I, 1.6},
        {(1 + 2 * I) * big, 2 * big, -3 * big, 0.4 - 0.2 * (Number)I, (4 + 2 * (Number)I) / 3},
    };

    for (int i = 0; i < COUNT(real_cases); i++)
        check(s, real_cases[i]);
    for (int i = 0; i < COUNT(complex_cases) && is_complex(s.precision); i++)
        check(s, complex_cases[i]);
}

static bool is_near(Number found, Number expected, Precision precision)
{
    const double underflow = real_precision(precision) == SINGLE ? 0x1p-150 : 0;
    return cabs(found - expected) <= 4 * epsilon(precision) * cabs(expected) + underflow;
}

/* x is the last element of the first column, whose others are zero. */
static void check_first_column(Shape s, Case c)
{
    Call call = start_case(s, 0);
    const Dense a = view(&call, A), tail = view(&call, takes(s, ARG_T) ? B : A);
    const int row = s.routine == SYTRD;

    describe("%s m=%d on (%g%+gi, 0, ..., %g%+gi)", name_of(s).text, tail.m, creal(c.alpha), cimag(c.alpha),
             creal(c.x), cimag(c.x));
    scale_input(&call, 0);
    set(a, row, 0, c.alpha);
    set(tail, tail.m - 1, 0, c.x);
    offload(&call);
    EXPECT(is_near(get(a, row, 0), c.beta, s.precision));
    EXPECT(is_near(get(tail, tail.m - 1, 0), c.v, s.precision));
    EXPECT(is_near(get(view(&call, takes(s, ARG_T) ? T : TAU), 0, 0), c.tau, s.precision));
    release_call(&call);
}

TEST(qr_and_lq_make_the_reflectors_that_lapack_makes)
{
    const int lengths[] = {2, 38, sizes()->small ? 500 : 70000};

    EACH_VARIANT(s, GEQRF, GELQF, TPQRT, TPLQT)
        for (int k = 0; k < COUNT(lengths); k++)
            each_case(has(s.routine, IN_ROWS) ? sized(s, 1, lengths[k]) : sized(s, lengths[k], 1),
                      check_first_column);
}

/* With small blocks the larger order starts with a panel. */
TEST(sytrd_makes_the_reflectors_that_lapack_makes)
{
    EACH_VARIANT(s, SYTRD) {
        each_case(sized(s, 3, 3), check_first_column);
        each_case(sized(s, 20, 20), check_first_column);
    }
}
