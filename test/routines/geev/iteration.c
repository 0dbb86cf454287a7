/* The hard cases of the QR iteration, in each routine that has it. TEST_FULL adds orders. */
#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "numeric/checks.h"
#include "schur.h"

/* With small blocks, the second crosses every block size. */
enum { LOW_ORDER = 11, HIGH_ORDER = 50 };

static void check_input(Shape s, int n, InputKind kind)
{
    Call call = new_call(sized(s, n, n), GUARDED, 1);

    describe("%s options=%s n=%d input=%s", name_of(s).text, options_of(s).text, n, name_of_input(kind));
    make_input(view(&call, A), kind);
    check_call(call);
}

/* Neighbouring precisions take turns at the high order. */
static void check_inputs(Shape s, InputKind end, bool takes_high_order)
{
    for (InputKind kind = 0; kind < end; kind++) {
        check_input(s, takes_high_order && (kind + s.precision) % 2 ? HIGH_ORDER : LOW_ORDER, kind);
        for (int n = 4; n < 130 && getenv("TEST_FULL"); n = 3 * n + 1)
            check_input(s, n, kind);
    }
}

TEST(geev_converges_on_hard_input)
{
    EACH_VARIANT(s, GEEV)
        check_inputs(with_options(s, "VV"), INPUT_KINDS, true);
}

TEST(gees_converges_on_hard_input)
{
    EACH_VARIANT(s, GEES)
        if (s.sort == 'N')
            check_inputs(s, INPUT_KINDS, false);
}

/* No balancing comes before it, to isolate a Jordan block's eigenvalues. */
TEST(hseqr_converges_on_hard_input)
{
    EACH_VARIANT(s, HSEQR)
        check_inputs(with_options(s, "SI"), RANDOM, false);
}

TEST(a_rotation_has_its_upper_eigenvalue_first)
{
    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, HSEQR, GEES, GEEV, GEEVX)
        if (!is_complex(s.precision)) {
            Call call = start_case(sized(s, 2, 2), 2);

            make_input(view(&call, A), CYCLIC);
            set(view(&call, A), 0, 1, -1);
            run_and_check(&call);
            EXPECT(eigenvalue_at(&call, 0) == I && eigenvalue_at(&call, 1) == -I);
            release_call(&call);
        }
}

static bool has_same_bits(const Call *a, const Call *b, Slot slot)
{
    const Array *const x = &a->arrays[slot], *const y = &b->arrays[slot];
    return x->written.m == 0 || y->written.m == 0 ||
           memcmp(x->stored.data, y->stored.data, stored_bytes(x)) == 0;
}

/* The first options ask for everything. Each call's results are right, and are among the first call's. */
static void expect_same_bits(Shape s, int n, const char *options)
{
    const size_t step = strlen(options_of(s).text) + 1;
    Call all = start_case(sized(with_options(s, options), n, n), 3), input = copy_call(&all);

    use_optimal_work(&all);
    run_and_check(&all);
    for (size_t i = step; i < strlen(options); i += step) {
        Call some = start_case(sized(with_options(s, options + i), n, n), 3);
        const bool has_schur_form = s.routine == GEES || (s.routine == HSEQR && some.shape.job == 'S');

        memcpy(view(&some, A).data, view(&input, A).data, stored_bytes(&input.arrays[A]));
        use_optimal_work(&some);
        run_and_check(&some);
        EXPECT(some.info == 0);
        for (Slot slot = has_schur_form ? A : B; slot < WORK; slot++)
            EXPECT(has_same_bits(&all, &some, slot));
        release_call(&some);
    }
    release_call(&all);
    release_call(&input);
}

static int order_for_bits(void)
{
    return getenv("TEST_FULL") ? HIGH_ORDER : 2 * LOW_ORDER;
}

TEST(geev_gives_the_same_bits_whatever_else_is_asked_for)
{
    EACH_VARIANT(s, GEEV) {
        expect_same_bits(s, HIGH_ORDER, "VV NN");
        expect_same_bits(s, order_for_bits(), "VV NV VN");
    }
}

TEST(geevx_gives_the_same_bits_whatever_else_is_asked_for)
{
    EACH_VARIANT(s, GEEVX)
        expect_same_bits(s, getenv("TEST_FULL") ? HIGH_ORDER : LOW_ORDER,
                         "BVVB BVVN BVVE BVVV BNVN BVNV BNNV BNNN");
}

TEST(schur_forms_have_the_same_bits_whatever_else_is_asked_for)
{
    EACH_VARIANT(s, HSEQR)
        expect_same_bits(s, order_for_bits(), "SI SN EN");
    EACH_VARIANT(s, GEES)
        expect_same_bits(s, getenv("TEST_FULL") ? HIGH_ORDER : LOW_ORDER, s.sort == 'S' ? "VS NS" : "VN NN");
}

/* The next LAPACK's results have the bits that it makes of the caller's input. */
TEST(without_convergence_nothing_is_written_and_the_call_is_forwarded)
{
    const char *const tuning = getenv("HOIST_TEST_TUNING");

    if (!tuning || !strstr(tuning, "qr_iterations_per_row=0")) {
        skip("it needs qr_iterations_per_row=0");
        return;
    }
    EACH_VARIANT(s, HSEQR, GEES, GEEV, GEEVX) {
        Call call = small_case(s, 4), before = copy_call(&call), forwarded = copy_call(&call);

        run(&call);
        EXPECT(last_call_logged("route=cpu reason=no-convergence") && call.info == 0);
        expect_right(&before, &call);
        run_next_lapack(&forwarded);
        take_signs(&forwarded, &call);
        EXPECT(same_results(&call, &forwarded));
        release_call(&call);
        release_call(&before);
        release_call(&forwarded);
    }
}
