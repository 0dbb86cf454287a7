/* A routine of each family on a matrix of more than 2^31 elements. Each takes up to 40 GB on the host. With
 * small blocks the order is small too, which tries the tests themselves. */
#include <math.h>

#include "numeric/checks.h"

static Shape huge_shape(Routine routine)
{
    const int n = sizes()->small ? 70 : 48000;
    return sized(plain_shape(routine, SINGLE), n, n);
}

static Call start_huge(Shape shape)
{
    describe_case(shape, 1);
    return new_call(shape, TIGHT, 1);
}

/* The usual tolerance is so large here that wrong last columns might pass. */
static void check_huge(Call call)
{
    Call before = copy_call(&call);

    offload(&call);
    EXPECT(call.info <= 0);
    EXPECT_AT_MOST(residual_of(&before, &call), tolerance(call.shape) / 10);
    release_call(&before);
    release_call(&call);
}

TEST(huge_gemm)
{
    Shape s = huge_shape(GEMM);

    s.k = least(s.k, 300);
    check_huge(start_huge(s));
}

TEST(huge_getrf)
{
    check_huge(start_huge(huge_shape(GETRF)));
}

TEST(huge_potrf)
{
    check_huge(start_huge(huge_shape(POTRF)));
}

TEST(huge_sytrf)
{
    check_huge(start_huge(huge_shape(SYTRF)));
}

TEST(huge_geqrf)
{
    check_huge(start_huge(huge_shape(GEQRF)));
}

TEST(huge_tall_geqrf)
{
    check_huge(
        start_huge(sized(huge_shape(GEQRF), sizes()->small ? 700 : 1 << 22, sizes()->small ? 40 : 560)));
}

TEST(huge_sytrd)
{
    check_huge(start_huge(huge_shape(SYTRD)));
}

TEST(huge_syev)
{
    check_huge(start_huge(huge_shape(SYEV)));
}

TEST(huge_gesvd)
{
    check_huge(start_huge(huge_shape(GESVD)));
}

/* All eigenvalues but those of the last block are isolated, since the QR iteration would take many minutes.
 */
TEST(huge_geev)
{
    const Call call = start_huge(huge_shape(GEEV));
    const Dense a = view(&call, A);

    for (int j = 0; j < a.n - least(a.n / 2, 1000); j++) {
        multiply_by(part(a, j + 1, j, a.m - j - 1, 1), 0);
        set(a, j, j, j);
    }
    check_huge(call);
}

/* The identity with a 7 beside its last 1 has the norm 8, and so has its inverse. */
TEST(huge_trcon)
{
    Call call = start_huge(huge_shape(TRCON));
    const Dense a = view(&call, A);

    multiply_by(a, 0);
    for (int j = 0; j < a.n; j++)
        set(a, j, j, 1);
    set(a, a.n - 1, a.n - 2, 7);
    offload(&call);
    EXPECT_AT_MOST(cabs(64 * get(view(&call, D), 0, 0) - 1), 10 * epsilon(SINGLE));
    release_call(&call);
}
