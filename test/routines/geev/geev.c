/* Balancing, signs and condition numbers in geev and geevx. */
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "contract/signs.h"
#include "inputs.h"
#include "numeric/checks.h"
#include "schur.h"

static Call reference_for(const Call *call)
{
    Call reference = copy_call(call);

    run_reference(&reference);
    return reference;
}

/* The Schur form is that of the balanced matrix, and so has the norm of the reference's. */
static void check_balancing(Shape s, int n, bool is_reducible, bool is_badly_scaled)
{
    Call call = start_case(sized(s, n, n), (uint64_t)n);
    const Dense a = view(&call, A);

    make_input(a, is_reducible ? REDUCIBLE : RANDOM);
    make_input(a, is_badly_scaled ? BADLY_SCALED : RANDOM);
    Call reference = reference_for(&call);
    run_and_check(&call);
    EXPECT(call.info == 0);
    EXPECT_AT_MOST(balancing_distance(&call, &reference), tolerance(call.shape));
    EXPECT_AT_MOST(fabs(norm_in(a, whole(n, n)) / norm_in(view(&reference, A), whole(n, n)) - 1),
                   tolerance(call.shape));
    EXPECT(!is_reducible || s.balanc == 'N' || s.balanc == 'S' ||
           call.shape.ihi - call.shape.ilo < n - 2 * (n / 4));
    release_call(&call);
    release_call(&reference);
}

TEST(geevx_balances_as_the_reference_does)
{
    EACH_VARIANT(s, GEEVX) {
        for (const char *balanc = "NPSB"; *balanc; balanc++) {
            s.balanc = *balanc;
            check_balancing(s, 9, true, *balanc != 'N' && *balanc != 'P');
        }
        check_balancing(s, 37, true, true);
        check_balancing(s, 14, false, true);
        for (int n = 1; n < 70 && getenv("TEST_FULL"); n += 1 + n / 4)
            check_balancing(s, n, n > 3, n % 2);
    }
}

TEST(geevx_returns_the_schur_form_with_vectors_or_condition_numbers)
{
    static const char *const options[] = {"NNVN", "NVNN", "NNNV"};

    EACH_VARIANT(s, GEEVX)
        for (int i = 0; i < COUNT(options); i++) {
            Call call = start_case(sized(with_options(s, options[i]), 9, 9), 5), before = copy_call(&call);

            run_and_check(&call);
            /* V has no Schur vectors. */
            Call form = call;
            form.arrays[V].stored.n = 0;
            EXPECT_AT_MOST(schur_error(&before, &form), tolerance(call.shape));
            release_call(&call);
            release_call(&before);
        }
}

/* Without balancing, the error would be relative to the largest element. */
TEST(geev_finds_the_eigenvalues_of_a_badly_scaled_matrix_as_well_as_a_plain_ones)
{
    EACH_VARIANT(s, GEEV) {
        Call call = start_case(sized(s, 17, 17), 6), plain = copy_call(&call),
             reference = reference_for(&call);

        make_input(view(&call, A), BADLY_SCALED);
        run_and_check(&call);
        EXPECT_AT_MOST(eigenvalue_distance(&plain, &call, &reference), tolerance(call.shape));
        release_call(&call);
        release_call(&plain);
        release_call(&reference);
    }
}

static int nearest_eigenvalue(const Call *call, Number w)
{
    int nearest = 0;

    for (int j = 1; j < call->shape.n; j++)
        nearest = cabs(eigenvalue_at(call, j) - w) < cabs(eigenvalue_at(call, nearest) - w) ? j : nearest;
    return nearest;
}

/* RCONDV estimates a 1-norm in the Schur basis, which another order of the eigenvalues may change n times.
 * The second matrix is one that a driver scales. */
TEST(geevx_gives_the_condition_numbers_of_the_reference)
{
    enum { ORDER = 10 };

    EACH_VARIANT(s, GEEVX)
        for (int scaled = 0; scaled < 2; scaled++) {
            Call call = start_case(sized(with_options(s, "BVVB"), ORDER, ORDER), 7);

            scale_input(&call, scaled ? extreme(s) : 1);
            Call reference = reference_for(&call);
            run_and_check(&call);
            EXPECT_AT_MOST(balancing_distance(&call, &reference), tolerance(call.shape));
            for (int j = 0; j < ORDER; j++) {
                const int k = nearest_eigenvalue(&reference, eigenvalue_at(&call, j));
                const double of_value = creal(get(view(&reference, RCONDE), k, 0)),
                             of_vector = creal(get(view(&reference, RCONDV), k, 0));

                EXPECT_AT_MOST(cabs(get(view(&call, RCONDE), j, 0) - of_value), 10 * tolerance(call.shape));
                EXPECT_AT_MOST(fabs(log(creal(get(view(&call, RCONDV), j, 0)) / of_vector)), log(ORDER));
            }
            release_call(&call);
            release_call(&reference);
        }
}

/* A pair has the sign of its real part. A complex vector has that of its largest element, which is real. */
static bool has_its_sign(const Call *call, Dense z, int j)
{
    double sum = 0;
    int largest = 0;

    for (int i = 0; i < z.m; i++) {
        sum += sign_weight(i) * creal(get(z, i, j));
        largest = cabs(get(z, i, j)) > cabs(get(z, largest, j)) ? i : largest;
    }
    return is_complex(z.precision) ? creal(get(z, largest, j)) > 0
                                   : sum >= 0 || cimag(eigenvalue_at(call, j)) < 0;
}

static bool has_all_signs(const Call *call)
{
    bool holds = true;

    for (Slot slot = B; slot <= V; slot++)
        for (int j = 0; j < view(call, slot).n; j++)
            holds &= has_its_sign(call, view(call, slot), j);
    return holds;
}

/* A child that has run no handlers of fork has only the CPU. The residual shows that a pair turns as one. */
TEST(geev_gives_vectors_one_sign_on_both_routes)
{
    EACH_VARIANT(s, GEEV, GEEVX) {
        Call call = start_case(sized(s, 19, 19), 8), before = copy_call(&call), forwarded = copy_call(&call);
        int status = -1;

        run_and_check(&call);
        EXPECT(has_all_signs(&call));
        const pid_t child = _Fork();
        if (child == 0) {
            run(&forwarded);
            _exit(has_all_signs(&forwarded) && residual_of(&before, &forwarded) <= tolerance(before.shape)
                      ? 0
                      : 1);
        }
        waitpid(child, &status, 0);
        EXPECT(status == 0 && last_call_logged("route=cpu reason=device-error"));
        release_call(&call);
        release_call(&before);
        release_call(&forwarded);
    }
}

/* A is triangular, and each step of a back-substitution gains a factor near 1 / eps. */
TEST(geev_scales_vectors_that_would_overflow)
{
    EACH_VARIANT(s, GEEV) {
        Call call = start_case(sized(with_options(s, "VV"), 50, 50), 9);
        const Dense a = view(&call, A);

        for (int j = 0; j < a.n; j++)
            for (int i = j; i < a.n; i++)
                set(a, i, j, i == j ? get(a, j, j) * epsilon(s.precision) : 0);
        check_call(call);
    }
}
