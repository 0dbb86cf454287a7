/* The steps of the drivers, as a program calls them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "numeric/checks.h"
#include "schur.h"

/* With small blocks, it crosses every block size. */
enum { HIGH_ORDER = 50 };

TEST(gehrd_is_right_at_every_order_over_two_panels)
{
    EACH_VARIANT(s, GEHRD)
        for (int n = 3; n < HIGH_ORDER + 4; n += n < 20 || getenv("TEST_FULL") ? 1 : 11)
            check_case(sized(s, n, n), 1);
}

/* Where they are equal, ormhr has nothing to do, and hseqr need not clear what is below H. */
TEST(the_steps_keep_between_ilo_and_ihi)
{
    enum { ORDER = 16 };
    static const int ends[][2] = {{1, 2}, {1, 11}, {4, 13},       {6, ORDER}, {ORDER - 1, ORDER},
                                  {1, 1}, {7, 7},  {ORDER, ORDER}};

    EACH_VARIANT(s, GEHRD, ORGHR, ORMHR, HSEQR)
        for (int i = 0; i < COUNT(ends); i++) {
            Shape shape = sized(s, ORDER, ORDER);

            shape.ilo = ends[i][0];
            shape.ihi = ends[i][1];
            describe_case(shape, 2);
            if (s.routine != ORMHR || shape.ilo < shape.ihi)
                check_call(new_call(shape, shape.ilo < shape.ihi ? GUARDED : TIGHT, 2));
        }
}

TEST(hseqr_takes_every_option)
{
    EACH_VARIANT(s, HSEQR)
        for (int i = 0; i < 6; i++) {
            Shape shape = sized(with_options(s, (char[]){"ES"[i % 2], "NIV"[i / 2]}), 11, 11);

            shape.ilo = 3;
            shape.ihi = 10;
            check_case(shape, 3);
        }
}

#define EACH_TREVC3(shape)                                                                                   \
    EACH_VARIANT(shape, TREVC3)                                                                              \
        if ((shape).howmny == 'B')

TEST(trevc3_takes_every_option)
{
    EACH_TREVC3(s)
    for (int i = 0; i < 9; i++) {
        const int n = i % 3 == 2 ? HIGH_ORDER : 13;
        check_case(sized(with_options(s, (char[]){"LRB"[i % 3], "ABS"[i / 3]}), n, n), 4);
    }
}

/* Each step of a back-substitution gains a factor near 1 / eps, or meets an equal eigenvalue. */
TEST(trevc3_scales_vectors_that_would_overflow)
{
    EACH_TREVC3(s)
    for (int equal = 0; equal < 2; equal++) {
        Call call = start_case(sized(with_options(s, equal ? "BA" : "BB"), HIGH_ORDER, HIGH_ORDER), 5);
        const Dense t = view(&call, A);

        for (int j = 0, width = 1; j < t.n; j += width) {
            width = 1 + begins_pair(t, j);
            for (int k = 0; k < width * width && equal; k++)
                set(t, j + k % 2, j + k / 2, (double[]){1, -1, 1, 1}[k]);
            multiply_by(part(t, j, j, width, width), epsilon(s.precision));
        }
        check_call(call);
    }
}

/* Selected pairs take turns at having only their second element set, and both. */
static void select_pairs_otherwise(Call *call)
{
    int pairs = 0;

    for (int j = 0; j < call->shape.n; j++)
        if (begins_pair(view(call, A), j) && call->ipiv[j]) {
            call->ipiv[j] = pairs++ % 2;
            call->ipiv[j + 1] = 1;
        }
}

TEST(trevc3_leaves_only_the_first_element_of_a_pair_selected)
{
    EACH_TREVC3(s)
    {
        Call call = start_case(sized(with_options(s, "BS"), 20, 20), 6), standard = copy_call(&call);

        select_pairs_otherwise(&call);
        run_and_check(&call);
        EXPECT(call.info == 0 && memcmp(call.ipiv, standard.ipiv, pivot_bytes(&call)) == 0);
        release_call(&call);
        release_call(&standard);
    }
}

TEST(trevc3_writes_no_more_columns_than_are_selected)
{
    EACH_TREVC3(s)
    {
        Call call = start_case(sized(with_options(s, "BS"), 20, 20), 7);

        memset(call.ipiv, 0, pivot_bytes(&call));
        call.ipiv[7] = call.ipiv[15] = 1;
        call.arrays[B].written.n = call.arrays[V].written.n = is_complex(s.precision) ? 2 : 3;
        check_call(call);
    }
}

static double condition_in(const Call *call, Slot slot)
{
    return creal(get(view(call, slot), 0, 0));
}

/* The reference is given the reordered form, so that it estimates SEP in the same basis. */
static void expect_condition_numbers(const Call *after)
{
    const Shape s = after->shape;
    Call reference = copy_call(after);

    for (int j = 0; j < s.n; j++)
        reference.ipiv[j] = j < after->found;
    run_reference(&reference);
    for (Slot slot = RCONDE; slot <= RCONDV; slot++)
        if (after->arrays[slot].written.m > 0)
            EXPECT_AT_MOST(fabs(condition_in(after, slot) / condition_in(&reference, slot) - 1),
                           10 * tolerance(s));
    release_call(&reference);
}

TEST(trsen_takes_every_option)
{
    EACH_VARIANT(s, TRSEN)
        for (int i = 0; i < 8; i++) {
            const int n = i == 4 ? HIGH_ORDER : 13;
            Call call = start_case(sized(with_options(s, (char[]){"NEVB"[i % 4], "NV"[i / 4]}), n, n), 8);

            select_pairs_otherwise(&call);
            run_and_check(&call);
            EXPECT(call.info == 0);
            expect_condition_numbers(&call);
            release_call(&call);
        }
}

TEST(trsen_moves_nothing_if_all_or_none_are_selected)
{
    EACH_VARIANT(s, TRSEN)
        for (int all = 0; all < 2; all++) {
            Call call = start_case(sized(with_options(s, "BV"), 9, 9), 9), before = copy_call(&call);

            for (int j = 0; j < call.shape.n; j++)
                call.ipiv[j] = before.ipiv[j] = all;
            offload(&call);
            EXPECT(call.info == 0 && residual_of(&before, &call) <= tolerance(call.shape));
            EXPECT(distance_in(view(&call, A), view(&before, A), call.arrays[A].read) == 0);
            EXPECT(distance_in(view(&call, V), view(&before, V), call.arrays[V].read) == 0);
            expect_condition_numbers(&call);
            release_call(&call);
            release_call(&before);
        }
}

/* The pairs are 1e-8 apart, beside elements of 1, so a pivot of Sylvester's equation is far below rounding.
 */
TEST(trsen_exchanges_close_pairs_that_are_far_from_normal)
{
    static const double t[4][4] = {{5e-9, 2.5e-7, 6e-8, -1.2},
                                   {-3.8e-10, 5e-9, 1.2e-9, -2e-2},
                                   {0, 0, -5.2e-9, -0.74},
                                   {0, 0, 7.2e-18, -5.2e-9}};

    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, TRSEN)
        if (!is_complex(s.precision)) {
            Call call = start_case(sized(s, 4, 4), 1);

            for (int k = 0; k < 16; k++)
                set(view(&call, A), k / 4, k % 4, t[k / 4][k % 4]);
            for (int j = 0; j < 4; j++)
                call.ipiv[j] = j >= 2;
            Call before = copy_call(&call);
            offload(&call);
            EXPECT(call.info == 0 && call.found == 2);
            EXPECT_AT_MOST(schur_error(&before, &call), tolerance(call.shape));
            release_call(&call);
            release_call(&before);
        }
}
