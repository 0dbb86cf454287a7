/* The standard and generalized eigensolvers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "numeric/checks.h"
#include "support/products.h"

/* The largest order that takes one stage. */
static int last_in_one_stage(Shape s)
{
    return (wants_vectors(s) ? sizes()->two_stage_vectors_from : sizes()->two_stage_values_from) - 1;
}

/* On each side of that if the blocks are small. Otherwise numeric.sh has a run that moves the limit between
 * these. */
static int order_for(Shape s, bool two_stages)
{
    return sizes()->small ? two_stages ? 53 : last_in_one_stage(s) : two_stages ? 700 : 333;
}

static double value(const Call *call, int i)
{
    return creal(get(eigenvalues_of(call), i, 0));
}

/* With the same input. */
static Call without_vectors(const Call *call)
{
    Call other = copy_call(call);
    other.shape.jobz = 'N';
    return other;
}

/* The vectors' residual vouches for their eigenvalues, and those for the ones that bisection finds. */
static void check_both_jobs(Call call)
{
    Call values = without_vectors(&call);
    const double size = triangle_norm(view(&call, A)) / sqrt(call.shape.n);

    run_and_check(&call);
    offload(&values);
    EXPECT(call.info == 0 && values.info == 0 && call.found == values.found);
    const int count = eigenvalues_of(&call).m;
    for (int i = 0; i < count; i++)
        EXPECT_AT_MOST(fabs(value(&call, i) - value(&values, i)),
                       tolerance(call.shape) * fmax(size, fmax(-value(&call, 0), value(&call, count - 1))));
    release_call(&values);
    release_call(&call);
}

TEST(eigensolvers_are_right_through_many_panels_and_merges)
{
    uint64_t state = 1;

    EACH_VARIANT(s, SYEVD)
        if (wants_vectors(s))
            check_both_jobs(
                start_case(sized(s, 0, (sizes()->small ? 100 : 2900) + random_size(&state, 40)), 1));
}

/* A window of the chase for each block, and several; and the rows of a pass. */
TEST(eigensolvers_are_right_around_every_block_size)
{
    const int band = sizes()->band,
              orders[] = {band, 2 * band + 1, 3 * band, 4 * band + 1, sizes()->merge_thread_rows};

    EACH_VARIANT(s, SYEVD)
        for (int i = 0; i < 2 * COUNT(orders) && wants_vectors(s) && s.uplo == 'L'; i++)
            check_both_jobs(start_case(sized(s, 0, orders[i / 2] + i % 2), 2));
}

TEST(eigensolvers_take_every_type_with_every_range)
{
    EACH_VARIANT(s, SYGVX)
        for (int i = 0; i < 9 && wants_vectors(s); i++) {
            Shape shape = sized(s, 0, sizes()->small ? 13 : 600);
            shape.itype = 1 + i / 3;
            shape.range = "AIV"[i % 3];
            shape.vl = -0.25;
            shape.vu = 0.75;
            shape.abstol = i % 2 * 1e-30;
            check_both_jobs(start_case(shape, 3));
        }
}

/* A := H diag(spectrum) H, with the reflector H that A's first column gives. */
static void give_spectrum(Call *call, double (*spectrum)(int i, int n))
{
    const Dense a = view(call, A);
    const double norm = norm_in(a, whole(a.n, 1));
    Number *v = new_vector(a.n);
    double form = 0;

    for (int i = 0; i < a.n; i++) {
        v[i] = get(a, i, 0) * (sqrt(2) / norm);
        form += spectrum(i, a.n) * creal(v[i] * conj(v[i]));
    }
    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.n; i++)
            set(a, i, j,
                (i == j) * spectrum(i, a.n) +
                    v[i] * conj(v[j]) * (form - spectrum(i, a.n) - spectrum(j, a.n)));
    free(v);
}

static double graded(int i, int n)
{
    return (i % 3 ? 1 : -1) * pow(1e-15, (double)i / (n - 1));
}

static double clustered(int i, int n)
{
    return 1 + i % 2 + (i % 4 < 2 ? 1e-7 : 1e-15) * i / n * 8;
}

static double three_values(int i, int n)
{
    return floor(3.0 * i / n) - 1;
}

TEST(eigensolvers_converge_on_low_rank_clustered_and_graded_spectra)
{
    static double (*const spectra[])(int, int) = {graded, clustered, three_values};

    EACH_VARIANT(s, SYEVD)
        for (int i = 0; i <= COUNT(spectra) && wants_vectors(s); i++) {
            Call call = start_case(sized(s, 0, order_for(s, s.uplo == 'U')), 4);
            if (i < COUNT(spectra))
                give_spectrum(&call, spectra[i]);
            else
                make_low_rank(&call, 3, 0);
            check_both_jobs(call);
        }
}

static double two_values(int i, int n)
{
    return floor(2.0 * i / n) - 1;
}

/* In about one of a hundred, a secular equation is zero at a very light pole even without that pole's term.
 */
TEST(eigensolvers_are_right_on_many_projectors)
{
    EACH_VARIANT(s, SYEVD)
        for (int seed = 0; seed < (s.precision == DOUBLE ? 300 : 10) && wants_vectors(s) && s.uplo == 'L';
             seed++) {
            Call call = start_case(sized(s, 0, 20 + seed % 13), (uint64_t)seed);
            give_spectrum(&call, two_values);
            check_call(call);
        }
}

TEST(eigensolvers_cut_an_index_range_through_repeated_eigenvalues)
{
    EACH_VARIANT(s, SYEVR, SYEVX) {
        if (!wants_vectors(s))
            continue;
        s.range = 'I';
        Call call = start_case(sized(s, 0, order_for(s, s.uplo == 'U')), 5);
        give_spectrum(&call, three_values);
        check_both_jobs(call);
    }
}

static Call diagonal_case(Shape shape, double (*entry)(int i, int n))
{
    const Call call = start_case(shape, 6);
    const Dense a = view(&call, A);

    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.n; i++)
            set(a, i, j, i == j ? entry(a.n - 1 - i, a.n) : 0);
    return call;
}

static double whole_numbers(int i, int n)
{
    (void)n;
    return i - 3;
}

/* Z is given its M columns only, and the rest of W keeps its NaNs. */
TEST(eigensolvers_take_an_interval_as_open_below_and_closed_above)
{
    static const struct {
        double vl, vu;
        int first, count;
    } intervals[] = {{0, 4, 1, 4}, {-INFINITY, 0, -3, 4}, {2.25, 2.5, 0, 0}, {-1e30, -3, -3, 1}};

    EACH_VARIANT(s, SYEVR, SYEVX)
        for (int i = 0; i < COUNT(intervals); i++) {
            Shape shape = sized(s, 0, 11);
            shape.range = 'V';
            shape.vl = intervals[i].vl;
            shape.vu = intervals[i].vu;
            Call call = diagonal_case(shape, whole_numbers);
            call.arrays[D].written.m = intervals[i].count;
            call.arrays[V].written.n = wants_vectors(s) ? intervals[i].count : 0;
            run_and_check(&call);
            EXPECT(call.found == intervals[i].count);
            for (int k = 0; k < call.found; k++)
                EXPECT(value(&call, k) == intervals[i].first + k);
            release_call(&call);
        }
}

static double fives(int i, int n)
{
    (void)i;
    (void)n;
    return 5;
}

/* A block of ones has the eigenvalues 0 and 2, and at the interval's end of 1 its first pivot is zero. */
TEST(eigensolvers_count_through_a_zero_pivot_in_any_row)
{
    enum { N = 19 };

    EACH_VARIANT(s, SYEVX)
        for (int k = 0; k + 1 < N && !wants_vectors(s); k++) {
            Shape shape = sized(s, 0, N);
            shape.range = 'V';
            shape.vl = 1;
            shape.vu = 3;
            Call call = diagonal_case(shape, fives);
            for (int i = 0; i < 3; i++)
                set(view(&call, A), k + (i > 0), k + (i > 1), 1);
            offload(&call);
            EXPECT(call.found == 1);
            EXPECT_AT_MOST(fabs(value(&call, 0) - 2), 8 * epsilon(s.precision));
            release_call(&call);
        }
}

static double powers_of_two(int i, int n)
{
    return i == 0 ? 0 : ldexp(1, 100 * (i - n) / n);
}

TEST(eigensolvers_return_a_diagonal_exactly)
{
    EACH_VARIANT(s, SYEV) {
        Call call = diagonal_case(sized(s, 0, order_for(s, s.uplo == 'U')), powers_of_two);
        run_and_check(&call);
        for (int i = 0; i < call.shape.n; i++)
            EXPECT(value(&call, i) == powers_of_two(i, call.shape.n));
        release_call(&call);
    }
}

TEST(eigensolvers_change_nothing_but_the_scale_with_a_power_of_two)
{
    EACH_VARIANT(s, SYEVD) {
        const double factor =
            ldexp(1, (s.uplo == 'U' ? -1 : 1) * (real_precision(s.precision) == SINGLE ? 80 : 900));
        Call plain = start_case(sized(s, 0, order_for(s, s.uplo == 'U')), 7), scaled = copy_call(&plain);
        scale_input(&scaled, factor);
        offload(&plain);
        offload(&scaled);
        for (int i = 0; i < plain.shape.n; i++)
            EXPECT(value(&scaled, i) == factor * value(&plain, i));
        if (wants_vectors(s))
            EXPECT(distance_in(view(&scaled, A), view(&plain, A), plain.arrays[A].written) == 0);
        release_call(&plain);
        release_call(&scaled);
    }
}

/* SciPy passes an empty ISUPPZ with a range. */
TEST(eigensolvers_set_supports_only_for_all_vectors)
{
    EACH_VARIANT(s, SYEVR) {
        Call call = start_case(sized(s, 0, 9), 8);
        offload(&call);
        for (int i = 0; i < 2 * call.shape.n; i++)
            EXPECT(call.ipiv[i] == (!wants_vectors(s) || s.range != 'A' ? 0 : i % 2 ? call.shape.n : 1));
        release_call(&call);
    }
}

TEST(eigensolvers_report_the_first_minor_of_b_that_is_not_positive)
{
    const int n = 2 * sizes()->cholesky_block + 3;
    uint64_t state = 9;

    EACH_VARIANT(s, SYGV, SYGVD, SYGVX) {
        Call call = start_case(sized(s, 0, n), 9);
        const int i = random_size(&state, n) - 1;
        set(view(&call, B), i, i, s.uplo == 'U' ? 0 : -1);
        set(view(&call, B), n - 1, n - 1, -1);
        Call before = copy_call(&call);
        offload(&call);
        EXPECT(call.info == n + i + 1 && (!takes(s, ARG_SELECTION) || call.found == 0));
        EXPECT(memcmp(view(&call, A).data, view(&before, A).data, stored_bytes(&call.arrays[A])) == 0);
        release_call(&call);
        release_call(&before);
    }
}

TEST(eigensolvers_leave_a_standard_form_that_overflows_to_the_next_lapack)
{
    EACH_VARIANT(s, SYGV) {
        Call call = start_case(sized(s, 0, 7), 10);
        multiply_by(view(&call, A), extreme(s));
        multiply_by(view(&call, B), s.itype == 1 ? 1 / extreme(s) : extreme(s));
        Call forwarded = copy_call(&call);
        run(&call);
        EXPECT(last_call_logged("route=cpu reason=not-finite"));
        run_next_lapack(&forwarded);
        EXPECT(same_results(&call, &forwarded));
        release_call(&call);
        release_call(&forwarded);
    }
}
