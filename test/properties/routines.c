/* What holds for every routine, in every precision and with every option. */
#include <math.h>

#include "numeric/checks.h"

TEST(every_routine_is_right_over_three_panels)
{
    const int n = 2 * sizes()->qr_block + 7;

    EACH_ROUTINE(s) {
        check_case(sized(s, n + n / 2, n), 1);
        if (takes(s, ARG_M))
            check_case(sized(s, n, n + n / 2), 2);
    }
}

TEST(every_routine_is_right_on_the_smallest_matrices)
{
    static const int shapes[][2] = {{1, 1}, {2, 2}, {3, 2}, {2, 3}, {5, 1}, {1, 5}};

    EACH_ROUTINE(s)
        for (int i = 0; i < COUNT(shapes); i++) {
            const Shape shape = sized(s, shapes[i][0], shapes[i][1]);
            if ((s.routine != ORMTR && s.routine != ORMBR && s.routine != ORMHR) ||
                (s.side == 'L' ? shape.m : shape.n) > 1)
                check_case(shape, 3);
        }
}

/* The factors themselves are less well determined than their product. */
TEST(every_routine_gives_the_results_of_the_reference)
{
    EACH_ROUTINE(s)
        for (int wide = 0; wide <= takes(s, ARG_M) && !has(s.routine, NOT_IN_REFERENCE); wide++) {
            const Shape shape = sized(s, wide ? 27 : 42, wide ? 42 : 27);
            expect_as_reference(start_case(shape, 5), 10 * tolerance(shape));
        }
}

TEST(finite_input_of_any_scale_is_offloaded)
{
    static const double powers[] = {-1, -0.7, 0.7, 1};

    EACH_ROUTINE(s)
        for (int i = 0; i < COUNT(powers); i++) {
            Call call = small_case(s, 6);
            scale_input(&call, pow(extreme(s), powers[i]));
            check_call(call);
        }
}

TEST(input_that_overflows_ends_with_its_pivots_in_range)
{
    EACH_ROUTINE(s) {
        if (takes(s, ARG_ITYPE) && s.routine != SYGST)
            continue; /* a standard form that overflows has a test of its own */
        if (record_of(s.routine)->scale)
            continue; /* its input would overflow before the call */
        Call call = small_case(s, 7);
        scale_input(&call, real_precision(s.precision) == SINGLE ? 0x1p127 * 1.99 : 0x1p1023 * 1.99);
        offload(&call);
        for (int k = 0; takes(s, ARG_IPIV) && k < call.shape.n; k++)
            EXPECT(call.ipiv[k] != 0 && call.ipiv[k] >= -call.shape.n && call.ipiv[k] <= call.shape.m);
        release_call(&call);
    }
}

/* The last element that is read is uploaded when the first panels may be factored already. */
static void spoil_last_element(Call *call, Slot slot, Number value)
{
    const Region region = call->arrays[slot].read;
    int j = region.n - 1;

    while (rows_in(region, j).first == rows_in(region, j).end)
        j--;
    set(view(call, slot), rows_in(region, j).end - 1, j, value);
}

/* At any other NaN, the reference's gebal gives up and leaves ILO and IHI unset, and its hseqr iterates for
 * long. */
static void isolate_last_row(Call *call)
{
    multiply_by(part(view(call, A), call->shape.n - 1, 0, 1, call->shape.n), 0);
}

TEST(nan_and_infinity_go_to_the_next_lapack_untouched)
{
    EACH_ROUTINE(s)
        for (Slot slot = 0; slot < WORK; slot++) {
            if (!takes(s, argument_for(slot)) || has(s.routine, THROUGH_NANS))
                continue;
            Call call = small_case(s, 8);
            if (call.arrays[slot].read.n > 0) {
                if (takes(s, ARG_W) && s.routine != TRSEN)
                    isolate_last_row(&call);
                spoil_last_element(&call, slot, slot == A ? NAN : -INFINITY);
                Call forwarded = copy_call(&call);
                run(&call);
                EXPECT(last_call_logged("route=cpu reason=not-finite"));
                run_next_lapack(&forwarded);
                if (takes(s, ARG_JOBVR))
                    take_signs(&forwarded, &call);
                EXPECT(same_results(&call, &forwarded));
                release_call(&forwarded);
            }
            release_call(&call);
        }
}

TEST(a_zero_on_a_factors_diagonal_is_reported_and_nothing_is_written)
{
    EACH_VARIANT(s, GETRI, POTRI, TRTRI, TRTRS, SYTRI)
        if (s.diag == 'N') {
            Call call = small_case(s, 9);

            for (int k = 5; k < call.shape.n; k += 2)
                set(view(&call, A), k, k, -0.0);
            Call before = copy_call(&call), reference = copy_call(&call);
            offload(&call);
            run_reference(&reference);
            EXPECT(call.info > 0 && call.info == reference.info);
            before.info = call.info;
            EXPECT(same_results(&call, &before));
            release_call(&call);
            release_call(&before);
            release_call(&reference);
        }
}

TEST(the_imaginary_part_of_a_hermitian_diagonal_is_ignored)
{
    EACH_WITH(s, HERMITIAN_A) {
        Call call = small_case(s, 9);
        const Dense a = view(&call, A);
        for (int i = 0; i < a.n && is_complex(s.precision) && !s.symmetric; i++) {
            const Dense imaginary = {real_precision(s.precision), 2, 1, 1, 2, false,
                                     part(a, i, i, 1, 1).data};
            set(imaginary, 1, 0, NAN);
        }
        run_and_check(&call);
        for (int i = 0; i < call.arrays[A].written.n && !s.symmetric && !takes(s, ARG_JOBZ); i++)
            EXPECT(cimag(get(a, i, i)) == 0);
        release_call(&call);
    }
}

TEST(the_same_call_gives_the_same_bits)
{
    const int n = sizes()->qr_block + 25;

    EACH_ROUTINE(s) {
        Call first = start_case(sized(s, n + 9, n), 10), second = copy_call(&first),
             other = small_case(s, 11);
        offload(&first);
        offload(&other);
        offload(&second);
        EXPECT(same_results(&first, &second));
        release_call(&first);
        release_call(&second);
        release_call(&other);
    }
}
