/* Tridiagonal matrices that are hard for divide and conquer. */
#include <math.h>

#include "numeric/checks.h"

enum { WILKINSON = 21 };

typedef enum { GLUED, BARELY_GLUED, GRADED, TOEPLITZ, NEARLY_IDENTITY, CLEMENT, SPLIT, ZERO, KINDS } Kind;

static void fill_tridiagonal(Call *call, Kind kind)
{
    const Dense d = view(call, D), e = view(call, E);
    const double eps = epsilon(call->shape.precision);

    for (int i = 0; i < d.m; i++) {
        const double random = creal(get(d, i, 0)), grade = pow(1e-15, (double)i / d.m);
        const double wilkinson = fabs(i % WILKINSON - (WILKINSON - 1) / 2.0);
        const bool is_seam = (i + 1) % WILKINSON == 0;
        const double entries[KINDS][2] = {
            [GLUED] = {wilkinson, is_seam ? sqrt(eps) : 1},
            [BARELY_GLUED] = {wilkinson, is_seam ? 100 * eps : 1},
            [GRADED] = {grade * random, grade},
            [TOEPLITZ] = {2, -1},
            [NEARLY_IDENTITY] = {1, 30 * eps * random},
            [CLEMENT] = {0, sqrt((i + 1.0) * (d.m - 1 - i))},
            [SPLIT] = {i % 2, i % 3 ? 1 : 0},
        };
        set(d, i, 0, entries[kind][0]);
        if (i < e.m)
            set(e, i, 0, entries[kind][1]);
    }
}

TEST(stedc_is_right_on_glued_wilkinson_graded_and_clustered_matrices)
{
    EACH_VARIANT(s, STEDC)
        for (Kind kind = 0; kind < KINDS && s.jobz != 'V'; kind++) {
            Call call = start_case(sized(s, 0, (sizes()->small ? 5 : 100) * WILKINSON), kind);
            fill_tridiagonal(&call, kind);
            check_call(call);
        }
}

/* The least workspace changes above 25. */
TEST(stedc_is_right_for_every_small_order)
{
    EACH_VARIANT(s, STEDC)
        for (int n = 1 + (int)s.precision % 2; n <= 36; n += 2)
            check_case(sized(s, 0, n), (uint64_t)n);
}
