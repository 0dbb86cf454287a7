#include <math.h>

#include "calls.h"
#include "support/lapack.h"
#include "support/residual.h"

static void check_shape(int m, int n, uint64_t seed)
{
    check_case(GEQRF, ' ', random_matrix(m, n, seed), 0, seed);
}

TEST(geqrf_is_right_around_every_block_width)
{
    const Sizes *s = sizes();
    const int widths[] = {2,
                          s->qr_tall_leaf,
                          s->qr_leaf,
                          s->qr_inner_block,
                          s->qr_block,
                          2 * s->qr_block,
                          (s->qr_arrivals + 2) * s->qr_block};

    for (int i = 0; i < COUNT(widths); i++)
        for (int n = widths[i] - 1; n <= widths[i] + 1; n++) {
            check_shape(n, n, 1);
            check_shape(n + 1, n, 2);
            check_shape(n, 2 * n + 1, 3);
            check_shape(9 * n, n, 4);
        }
}

/* A leaf's blocks take 32, 64 or 128 rows on the emulator and four times as many on a card. */
TEST(geqrf_is_right_around_every_leaf_height)
{
    static const int small[] = {32, 40, 64, 96, 160, 288, 416, 544};
    static const int real[] = {32, 160, 4128, 8224, 16416, 55328, 67616, 135176};

    for (int i = 0; i < COUNT(small); i++)
        for (int extra = -1; extra <= 1; extra++)
            check_shape((sizes()->small ? small : real)[i] + extra, sizes()->qr_leaf + 9, 5);
}

TEST(geqrf_is_right_with_wide_panels)
{
    check_shape(sizes()->qr_wide_from + 11, sizes()->qr_wide_from + 1, 6);
}

TEST(geqrf_is_right_with_more_panels_than_uploads)
{
    check_shape(sizes()->qr_leaf + 2, 150 * sizes()->qr_block, 7);
    check_shape(1, 1000, 8);
}

TEST(geqrf_is_right_on_random_shapes)
{
    uint64_t state = 2;
    for (uint64_t seed = 0; seed < 25; seed++) {
        const int m = random_size(&state, 7 * sizes()->qr_block),
                  n = random_size(&state, 5 * sizes()->qr_block);
        check_shape(m, n, seed);
    }
}

TEST(geqrf_gives_the_factors_of_the_unblocked_reference)
{
    for (int wide = 0; wide <= 1; wide++) {
        Call call = variant(wide, 9), reference = copy_call(&call);
        run_and_check(&call);
        dgeqr2_(&reference.a.m, &reference.a.n, reference.a.data, &reference.a.ld, reference.tau.data,
                reference.work.data, &reference.info);
        EXPECT_AT_MOST(relative_distance(call.a, reference.a), tolerance(call.a.m, call.a.n));
        EXPECT_AT_MOST(relative_distance(call.tau, reference.tau), tolerance(call.a.m, call.a.n));
        release_call(&call);
        release_call(&reference);
    }
}

/* One height for each kind of leaf. */
static int height(int kind)
{
    return sizes()->small ? (kind ? 450 : 39) : kind ? 70000 : 700;
}

TEST(geqrf_keeps_the_digits_of_columns_of_any_scale)
{
    static const double scales[] = {1, 1e-292, 1e300, 1e-30, 1e160, 1e-160, 1e30, 1e-3, 1e292, 0};
    const int n = 2 * sizes()->qr_leaf + 3;

    for (int kind = 0; kind < 2; kind++)
        for (int step = 1; step <= 3; step += 2) {
            const Dense a = random_matrix(height(kind), n, 10);
            for (int j = 0; j < n; j++)
                multiply_by((Dense){a.m, 1, a.ld, at(a, 0, j)}, scales[j * step % COUNT(scales)]);
            check_case(GEQRF, ' ', a, 0, 10);
        }
}

TEST(geqrf_is_stable_on_dependent_columns)
{
    static const double noise[] = {0, 1e-18, 1e-15, 1e-8};

    for (int kind = 0; kind < 2; kind++)
        for (int i = 0; i < COUNT(noise); i++) {
            const Dense a = low_rank_matrix(height(kind), 3 * sizes()->qr_leaf, 1 + i, 11);
            uint64_t seed = 12;
            for (size_t k = 0; k < stored_bytes(a) / sizeof(double); k++)
                a.data[k] += noise[i] * uniform(&seed);
            check_case(GEQRF, ' ', a, 0, 11);
        }
}

TEST(geqrf_leaves_a_triangular_matrix_as_it_is)
{
    for (int kind = 0; kind < 2; kind++) {
        const Dense a = random_matrix(height(kind), 2 * sizes()->qr_leaf + 1, 13);
        for (int j = 0; j < a.n; j++)
            multiply_by((Dense){a.m - j - 1, 1, a.ld, at(a, j + 1, j)}, 0);
        Call call = new_call(GEQRF, ' ', copy_of(a), 0);
        describe_call(&call, 13);
        run_and_check(&call);
        EXPECT(relative_distance(call.a, a) == 0 && frobenius_norm(call.tau) == 0);
        release(a);
        release_call(&call);
    }
}

TEST(geqrf_takes_twenty_million_rows)
{
    if (sizes()->small)
        skip("too slow with small blocks");
    else
        check_shape(20000003, 3, 14);
}

/* Takes 55 GB on the host and 18 GB on the device. */
TEST(huge_geqrf_takes_more_than_two_to_the_31_elements)
{
    check_shape(1 << 22, 520, 15);
}
