/* The hard cases of the singular value decomposition. */
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "numeric/checks.h"
#include "svd.h"

static int two_stage_order(void)
{
    return (int)sizes()->two_stage_svd_from;
}

static double value_at(const Call *call, int i)
{
    return creal(get(view(call, D), i, 0));
}

TEST(svd_is_right_around_every_block_size)
{
    const int b = (int)sizes()->band, from = two_stage_order(), whole_panels = (from / b + 1) * b;
    const int orders[] = {(int)sizes()->gebrd_block,
                          (int)sizes()->gebrd_block + 1,
                          from - 1,
                          whole_panels,
                          whole_panels + 1,
                          whole_panels + b * (int)sizes()->band_delay + 2};

    EACH_VARIANT(s, GESDD)
        for (int i = 0; i < COUNT(orders) && s.jobu == 'A'; i++) {
            const int n = orders[i], m = (int[]){n, n + 1, n + n / 2, 2 * n + 1}[(i + (int)s.precision) % 4];
            check_case(i % 2 ? sized(s, m, n) : sized(s, n, m), 1);
        }
}

/* The suite also runs this with the band that a real card has. */
TEST(svd_is_right_through_three_windows)
{
    const int n = sizes()->small ? 131 : two_stage_order();

    EACH_VARIANT(s, GESDD)
        if (s.jobu == 'S')
            check_case(sized(s, n + 2, n), 9);
}

TEST(gesvd_takes_every_pair_of_jobs)
{
    EACH_VARIANT(s, GESVD)
        for (int i = 0; i < 15 * 4 && s.jobu == 'S'; i++) {
            Shape shape = sized(s, (int[]){7, 13, 6, 6}[i % 4], (int[]){6, 6, 7, 13}[i % 4]);
            shape.jobu = "NSAO"[i / 4 % 4];
            shape.jobvt = "NSAO"[i / 16];
            check_case(shape, 2);
        }
}

TEST(gesvdx_takes_every_range_with_each_side)
{
    EACH_VARIANT(s, GESVDX)
        for (int i = 0; i < 24; i++) {
            Shape shape = i % 2 ? sized(s, 9, 17) : sized(s, 11, 9);
            shape.jobu = "NV"[i / 2 % 2];
            shape.jobvt = "NV"[i / 4 % 2];
            shape.range = "AIV"[i / 8];
            shape.vl = 1;
            shape.vu = 2.5;
            Call call = start_case(shape, 3), before = copy_call(&call);
            run_and_check(&call);
            compare_with_reference(&before, &call, tolerance(shape));
            release_call(&call);
            release_call(&before);
        }
}

TEST(gesvdx_takes_an_interval_as_open_below)
{
    EACH_VARIANT(s, GESVDX) {
        Shape shape = sized(s, 5, 5);
        shape.range = 'V';
        shape.vl = 2;
        shape.vu = 4;
        Call call = start_case(shape, 4);

        for (int i = 0; i < 25; i++)
            set(view(&call, A), i % 5, i / 5, i % 6 ? 0 : 1 + i % 5);
        run_and_check(&call);
        EXPECT(call.found == 2 && value_at(&call, 0) == 4 && value_at(&call, 1) == 3);
        release_call(&call);
    }
}

/* SciPy's tests of overwrite_a rely on it. */
TEST(svd_changes_a_as_lapack_does)
{
    EACH_VARIANT(s, GESDD, GESVD, GESVDX, GELSD, GELSS) {
        Call call = start_case(sized(s, 5, 3), 4), before = copy_call(&call);

        offload(&call);
        EXPECT(distance_in(view(&call, A), view(&before, A), whole(5, 3)) > 0);
        release_call(&call);
        release_call(&before);
    }
}

/* Its Gram matrix rounds to one of rank 1. */
TEST(svd_of_lauchlis_matrix_has_its_small_value)
{
    EACH_VARIANT(s, GESDD, GESVD) {
        Call call = start_case(sized(s, 3, 2), 5);

        for (int i = 0; i < 6; i++)
            set(view(&call, A), i % 3, i / 3, (double[]){1, 1e-10, 0, 1, 0, 1e-10}[i]);
        run_and_check(&call);
        EXPECT_AT_MOST(fabs(value_at(&call, 0) / sqrt(2) - 1), 8 * epsilon(s.precision));
        EXPECT_AT_MOST(fabs(value_at(&call, 1) / 1e-10 - 1), 8 * epsilon(s.precision));
        release_call(&call);
    }
}

typedef enum { ZERO, ONES, LOW_RANK, NEARLY_LOW_RANK, REPEATED, CLUSTERED, GRADED, DEGENERACIES } Degeneracy;

/* A diagonal of the values between two reflectors. */
static void set_spectrum(Call *call, Degeneracy kind)
{
    const Dense a = view(call, A);
    const double u = epsilon(a.precision);
    Number *const sums = allocate((size_t)a.n, sizeof *sums);

    for (int j = 0; j < a.n; j++)
        sums[j] = j >= a.m            ? 0
                  : kind == REPEATED  ? 1 + j % 3
                  : kind == CLUSTERED ? 1 + 3 * j * u
                                      : pow(u, 2.0 * j / a.n);
    for (int i = 0; i < a.m; i++) {
        Number total = 0;
        for (int j = 0; j < a.n; j++)
            total += ((i == j) - 2.0 / a.m) * sums[j];
        for (int j = 0; j < a.n; j++)
            set(a, i, j, ((i == j) - 2.0 / a.m) * sums[j] - 2.0 / a.n * total);
    }
    free(sums);
}

static void make_degenerate(Call *call, Degeneracy kind)
{
    const Dense a = view(call, A);

    if (kind >= REPEATED)
        set_spectrum(call, kind);
    else if (kind >= LOW_RANK)
        make_low_rank(call, kind == LOW_RANK ? a.n / 2 : 3, kind == LOW_RANK ? 0 : 1e-5);
    for (int j = 0; j < a.n && kind <= ONES; j++)
        for (int i = 0; i < a.m; i++)
            set(a, i, j, kind == ONES);
}

TEST(svd_has_orthogonal_vectors_for_zero_repeated_and_graded_values)
{
    EACH_VARIANT(s, GESDD)
        for (Degeneracy kind = 0; kind < DEGENERACIES && s.jobu == 'A'; kind++)
            for (int n = two_stage_order() - 5; n < two_stage_order() + 10; n += 10) {
                Call call = start_case(sized(s, n + 3, n), kind);
                make_degenerate(&call, kind);
                run_and_check(&call);
                EXPECT(kind != ZERO || value_at(&call, 0) == 0);
                release_call(&call);
            }
}

/* The chase then makes reflectors from mere rounding errors, which must be the same wherever they are used.
 */
TEST(svd_has_orthogonal_vectors_where_half_of_the_band_is_rounding)
{
    EACH_VARIANT(s, GESDD)
        for (int n = 2 * two_stage_order(); n < 2 * two_stage_order() + 4 && s.jobu == 'A'; n++) {
            Call call = start_case(sized(s, n + 3, n), 1);
            make_degenerate(&call, GRADED);
            check_call(call);
        }
}

/* Zeros split it or make it singular, ones cluster its values, and the others grade it far beyond the
 * precision. */
TEST(bdsdc_is_right_on_any_pattern_of_sizes)
{
    const int n = sizes()->small ? 41 : 700;

    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, BDSDC)
        for (uint64_t seed = 0; seed < 12 && s.jobu == 'I'; seed++) {
            Call call = start_case(sized(s, n, n), seed);
            uint64_t state = seed;

            for (int i = 0; i < 2 * n - 1; i++) {
                const Dense x = view(&call, i % 2 ? E : D);
                const double chance = (uniform(&state) + 1) / 2, tiny = epsilon(s.precision);
                const double choices[] = {chance < 0.3 ? 0 : 1,
                                          i % 2 ? tiny * chance : 1,
                                          i % 2,
                                          pow(extreme(s), -chance),
                                          pow(extreme(s), -0.5 * i / n),
                                          i % 14 == 13 ? 100 * tiny
                                          : i % 2      ? 1
                                                       : abs(i / 2 % 7 - 3)};
                set(x, i / 2, 0, copysign(choices[seed % 6], seed < 6 ? 1 : creal(get(x, i / 2, 0))));
            }
            check_call(call);
        }
}

/* Their product is the determinant. */
TEST(bdsdc_finds_each_value_to_its_own_digits)
{
    enum { N = 30 };

    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, BDSDC) {
        Call call = start_case(sized(s, N, N), 6);
        double product = 1;

        for (int i = 0; i < 2 * N - 1; i++)
            set(view(&call, i % 2 ? E : D), i / 2, 0, i % 2 ? 1 : 0.125);
        run_and_check(&call);
        for (int i = 0; i < N; i++)
            product *= value_at(&call, i) / 0.125;
        EXPECT_AT_MOST(fabs(product - 1), 4 * N * epsilon(s.precision));
        release_call(&call);
    }
}

/* Columns whose sizes fall, or are scattered, over ever more of the exponent's range. The leading minors that
 * bisection counts by then leave that range at ever more of its points. */
TEST(bdsdc_keeps_the_determinant_over_any_range_of_sizes)
{
    enum { N = 37, RANGES = 12 };

    skip_if_precisions_lack("sd");
    EACH_VARIANT(s, BDSDC)
        for (uint64_t seed = 1; seed <= RANGES && s.jobu == 'N'; seed++) {
            const double range = (s.precision == SINGLE ? 100.0 : 850.0) * (double)seed / RANGES;
            Call call = start_case(sized(s, N, N), seed);
            uint64_t state = seed;
            double d[N], ratio = 1;
            int exponent = 0;

            for (int i = 0; i < N; i++) {
                d[i] =
                    ldexp(1 + i % 4 / 4.0, (int)(-range * (seed % 2 ? 1.0 * i / N : fabs(uniform(&state)))));
                set(view(&call, D), i, 0, d[i]);
                if (i > 0)
                    set(view(&call, E), i - 1, 0, fmin(d[i - 1], d[i]));
            }
            offload(&call);
            for (int i = 0, above, below; i < N; i++) {
                ratio *= frexp(value_at(&call, i), &above) / frexp(d[i], &below);
                exponent += above - below;
            }
            EXPECT_AT_MOST(fabs(ldexp(ratio, exponent) - 1), 4 * N * epsilon(s.precision));
            release_call(&call);
        }
}

/* A child that has run no handlers of fork has only the CPU. */
static void expect_same_signs_on_cpu(Shape shape)
{
    Call call = start_case(shape, 7), forwarded = copy_call(&call);
    int status = -1;

    offload(&call);
    const pid_t child = _Fork();
    if (child == 0) {
        bool differs = false;
        run(&forwarded);
        for (int right = 0; right < 2; right++) {
            const Dense z = singular_vectors_of(&call, right);
            differs |=
                !(distance_in(z, singular_vectors_of(&forwarded, right), whole(z.m, least(z.n, 11))) < 0.01);
        }
        _exit(differs);
    }
    waitpid(child, &status, 0);
    EXPECT(status == 0 && last_call_logged("route=cpu reason=device-error"));
    release_call(&call);
    release_call(&forwarded);
}

static const int sign_shapes[][2] = {{12, 11}, {25, 11}, {11, 12}, {11, 25}, {11, 11}};

TEST(singular_vectors_have_one_sign_on_both_routes)
{
    EACH_VARIANT(s, GESDD, GESVD, GESVDX, BDSDC, GELSS)
        for (int i = 0; i < COUNT(sign_shapes); i++)
            expect_same_signs_on_cpu(sized(s, sign_shapes[i][0], sign_shapes[i][1]));
}

/* A program may take U from one call, and V from another. */
TEST(each_side_alone_has_the_signs_that_it_has_beside_the_other)
{
    EACH_VARIANT(s, GESVD)
        for (int i = 0; i < 2 * COUNT(sign_shapes) && s.jobu == 'S'; i++) {
            const bool right = i % 2;
            Shape both = sized(s, sign_shapes[i / 2][0], sign_shapes[i / 2][1]);
            both.jobvt = 'S';
            Shape one = both;
            *(right ? &one.jobu : &one.jobvt) = 'N';
            Call pair = start_case(both, 7), alone = start_case(one, 7);

            for (int k = 0; k < both.m * both.n; k++)
                set(view(&alone, A), k % both.m, k / both.m, get(view(&pair, A), k % both.m, k / both.m));
            offload(&pair);
            offload(&alone);
            const Dense z = singular_vectors_of(&pair, right);
            EXPECT_AT_MOST(distance_in(singular_vectors_of(&alone, right), z, whole(z.m, z.n)),
                           tolerance(both));
            release_call(&pair);
            release_call(&alone);
            expect_same_signs_on_cpu(one);
        }
}

/* Only in the way that streams does the device have fewer rows. */
TEST(svd_of_a_tall_matrix_is_right_without_its_left_vectors)
{
    EACH_VARIANT(s, GESDD, GESVD, GELSD, GELSS)
        if (job_for_side(s, false) == 'N')
            check_case(sized(s, 61, 9), 8);
}

static Shape of_three_tall_panels(Shape s)
{
    const int n = 2 * (int)sizes()->qr_inner_block + 3;
    return sized(s, 8 * n, n);
}

/* A tall matrix is factored while it arrives, in the unit of its first columns. */
TEST(svd_is_right_however_small_the_first_columns_are)
{
    EACH_VARIANT(s, GESDD, GELSD)
        for (int i = 0; i < 4 && (s.routine == GELSD || s.jobu == 'S'); i++) {
            Call call = start_case(of_three_tall_panels(s), 9);
            const Dense a = view(&call, A), first = part(a, 0, 0, a.m, (int)sizes()->qr_inner_block);

            multiply_by(first, (double[]){0x1p-4, 0x1p-28, 1 / extreme(s), 0}[i]);
            check_call(call);
        }
}

TEST(svd_of_a_tall_matrix_changes_nothing_but_the_scale_with_a_power_of_two)
{
    EACH_VARIANT(s, GESDD)
        for (int sign = -1; sign <= 1 && s.jobu == 'S'; sign += 2) {
            const double factor = ldexp(1, sign * (real_precision(s.precision) == SINGLE ? 80 : 900));
            Call plain = start_case(of_three_tall_panels(s), 10), scaled = copy_call(&plain);

            scale_input(&scaled, factor);
            offload(&plain);
            offload(&scaled);
            for (int i = 0; i < plain.shape.n; i++)
                EXPECT(value_at(&scaled, i) == factor * value_at(&plain, i));
            EXPECT(distance_in(view(&scaled, B), view(&plain, B), plain.arrays[B].written) == 0);
            release_call(&plain);
            release_call(&scaled);
        }
}
