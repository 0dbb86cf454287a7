#include <math.h>
#include <stdlib.h>

#include "numeric/checks.h"

/* The largest tail on an H100. */
static int tail_order(Shape s)
{
    static const int orders[PRECISIONS] = {3072, 2048, 2048, 1280};
    return sizes()->small ? sizes()->sytrd_tail : orders[s.precision];
}

static int three_panels(Shape s)
{
    return tail_order(s) + 3 * sizes()->sytrd_block - 1;
}

/* A product's strips are 64 to 256 rows high. */
TEST(sytrd_is_right_around_every_block_size)
{
    static const int small[] = {9, 17, 64, 128}, real[] = {128, 256, 512, 1024};

    EACH_VARIANT(s, SYTRD)
        for (int extra = 0; extra <= 1; extra++) {
            for (int i = 0; i < COUNT(small); i++)
                check_case(sized(s, 0, (sizes()->small ? small : real)[i] + extra), 1);
            check_case(sized(s, 0, tail_order(s) + extra), 2);
        }
}

TEST(sytrd_is_right_over_many_panels)
{
    uint64_t state = 3;

    EACH_VARIANT(s, SYTRD)
        check_case(sized(s, 0, three_panels(s) + random_size(&state, sizes()->small ? 130 : 2000)), 3);
}

TEST(sytrd_is_stable_on_low_rank_graded_and_constant_matrices)
{
    EACH_VARIANT(s, SYTRD) {
        if (s.uplo == 'U')
            continue;
        Call low = start_case(sized(s, 0, three_panels(s)), 4), graded = copy_call(&low),
             ones = copy_call(&low);
        const int n = low.shape.n;
        make_low_rank(&low, 4, 0);
        for (int j = 0; j < n; j++) {
            multiply_by(part(view(&graded, A), j, j, n - j, 1), pow(extreme(s), 1 - 2.0 * j / n));
            for (int i = j; i < n; i++)
                set(view(&ones, A), i, j, 1);
        }
        check_call(low);
        check_call(graded);
        check_call(ones);
    }
}

TEST(sytrd_leaves_a_real_tridiagonal_matrix_as_it_is)
{
    EACH_VARIANT(s, SYTRD) {
        Call call = start_case(sized(s, 0, three_panels(s)), 5);
        const Dense a = view(&call, A);
        multiply_by(a, 0);
        for (int i = 1; i < a.n; i++) {
            set(a, i, i, i - 5);
            set(a, i, i - 1, i % 4 - 1);
        }
        offload(&call);
        EXPECT(norm_in(view(&call, TAU), whole(a.n - 1, 1)) == 0);
        for (int i = 1; i < a.n; i++)
            EXPECT(get(view(&call, D), i, 0) == i - 5 && get(view(&call, E), i - 1, 0) == i % 4 - 1);
        release_call(&call);
    }
}

/* A random matrix hardly determines its late reflectors. A dominant subdiagonal does. The norm is
 * near 1, as are the elements of V that the diagonal is compared along with. */
static Call well_conditioned_case(Shape shape, double noise)
{
    const Call call = start_case(shape, 6);
    multiply_by(view(&call, A), noise);
    for (int i = 1; i < shape.n; i++)
        set(view(&call, A), i, i - 1, get(view(&call, A), i, i - 1) + 1);
    return call;
}

/* numeric.sh sets a limit that two stages exceed, as the eigensolver's route shows. */
TEST(sytrd_takes_one_stage_if_memory_is_short)
{
    if (!getenv("HOIST_MEMORY")) {
        skip("HOIST_MEMORY is not set");
        return;
    }
    Call call = start_case(sized(plain_shape(SYEVD, DOUBLE), 0, 48), 7);
    run(&call);
    EXPECT(last_call_logged("route=cpu reason=memory"));
    release_call(&call);
    check_case(sized(plain_shape(SYTRD, DOUBLE), 0, 48), 7);
}

/* The middle column is zero below the diagonal, and the one before it below the subdiagonal. With more noise
 * or a smaller diagonal, rounding the input moves the reference's own results by more than the tolerance. */
TEST(sytrd_gives_the_reference_reflectors_and_none_where_the_matrix_splits)
{
    const int n = sizes()->small ? 75 : 600, half = n / 2;

    EACH_VARIANT(s, SYTRD) {
        Call call = well_conditioned_case(sized(s, 0, n), pow(n, -1.5));
        for (int i = 0; i < n; i++)
            set(view(&call, A), i, i, get(view(&call, A), i, i) + 1);
        multiply_by(part(view(&call, A), half, 0, n - half, half), 0);
        Call before = copy_call(&call);
        run_and_check(&call);
        compare_with_reference(&before, &call, tolerance(call.shape));
        EXPECT(get(view(&call, TAU), half - 1, 0) == 0 && get(view(&call, E), half - 1, 0) == 0);
        EXPECT(is_complex(s.precision) || get(view(&call, TAU), half - 2, 0) == 0);
        release_call(&call);
        release_call(&before);
    }
}

/* Netlib's testers never reach latrd once sytrd is offloaded. */
TEST(latrd_gives_the_reference_v_and_w_for_any_nb)
{
    const int width = sizes()->sytrd_block, n = 2 * width + 19;
    const int widths[] = {1, 2, width - 1, width, width + 1, 2 * width + 3, n - 1, n};

    EACH_VARIANT(s, LATRD)
        for (int i = 0; i < COUNT(widths); i++) {
            Shape shape = sized(s, n, n);
            shape.nb = widths[i];
            check_case(shape, 6);
            expect_as_reference(well_conditioned_case(shape, 1.0 / n), tolerance(shape));
        }
}
