#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batches.h"

#define EACH_BATCH(shape)                                                                                    \
    EACH_ROUTINE(shape)                                                                                      \
        if (has_batch((shape).routine))

typedef struct {
    int count;
    Call *before, *after;
} Items;

static Items new_items(Shape shape, int count)
{
    const Items items = {count, allocate((size_t)count, sizeof(Call)), allocate((size_t)count, sizeof(Call))};
    for (int i = 0; i < count; i++)
        items.before[i] = start_item(shape, (uint64_t)i + 1);
    return items;
}

static void run_items(Items items, int layout)
{
    for (int i = 0; i < items.count; i++)
        items.after[i] = copy_call(&items.before[i]);
    run_as_batch(items.after, items.count, layout);
}

static void release_items(Items items)
{
    for (int i = 0; i < items.count; i++) {
        release_call(&items.before[i]);
        release_call(&items.after[i]);
    }
    free(items.before);
    free(items.after);
}

static void expect_right_item(Items items, int i)
{
    Call before = items.before[i], after = items.after[i];

    EXPECT(after.info == 0);
    set(view(&after, WORK), 0, 0, before.lwork); /* a batch has no WORK */
    expect_right(&before, &after);
    if (before.shape.routine == GELS) {
        before.shape.routine = GEQRF;
        EXPECT_AT_MOST(residual_of(&before, &after), tolerance(before.shape));
    }
}

static void expect_item_as_reference(Items items, int i)
{
    compare_with_reference(&items.before[i], &items.after[i], 10 * tolerance(items.before[i].shape));
}

static void check_batch(Shape shape, int count, int layout)
{
    const Items items = new_items(shape, count);

    run_items(items, layout);
    for (int i = 0; i < count; i++)
        expect_right_item(items, i);
    release_items(items);
}

/* The layouts go round, so each routine meets all of them among its variants. */
static int next_layout(void)
{
    static int layout;
    layout = (layout + 11) % LAYOUTS;
    return layout;
}

TEST(batch_items_get_the_results_of_the_reference)
{
    EACH_BATCH(s)
    for (int shape = 0; shape < 4; shape++) {
        const Items items = new_items(sized(s, shape % 2 ? 7 : 12, shape % 2 ? 12 : 7), 3);
        run_items(items, next_layout());
        for (int i = 0; i < items.count; i++) {
            expect_right_item(items, i);
            expect_item_as_reference(items, i);
        }
        release_items(items);
    }
}

/* A warp has 32 lanes. Shared memory holds 4 KB with small blocks, and 99 to 227 KB on a card. */
TEST(batch_items_of_any_size_are_right)
{
    static const int small[] = {1, 2, 15, 32, 33, 45}, real[] = {1, 32, 33, 64, 113, 250};

    EACH_BATCH(s)
    for (int i = 0; i < COUNT(small); i++) {
        const int n = (sizes()->small ? small : real)[i];
        check_batch(sized(s, n + i % 2 * 9, n), 2, next_layout());
    }
}

TEST(batch_qr_is_right_on_both_sides_of_each_kernel)
{
    static const int shapes[][2] = {{16, 16}, {32, 32}, {64, 64}, {256, 32}, {128, 128}};

    EACH_VARIANT(s, GEQRF, GELS)
        for (int i = 0; i < 2 * COUNT(shapes) && has_batch(s.routine) && s.trans == 'N'; i++) {
            Shape shape = sized(s, shapes[i / 2][0] + i % 2, shapes[i / 2][1]);
            shape.nrhs = 1 + i % 2;
            check_batch(shape, i < 2 ? 5 : 1, next_layout());
        }
}

TEST(batch_in_host_memory_goes_through_in_chunks)
{
    const int count = sizes()->small ? 40 : 14000;

    EACH_VARIANT(s, GELS, GELS)
        if (s.trans == 'N')
            check_batch(sized(s, sizes()->small ? 9 : 40, sizes()->small ? 5 : 24), count,
                        next_layout() & ~ON_DEVICE);
}

TEST(batch_items_that_are_bad_affect_no_other)
{
    enum { WITH_NAN, TINY, SINGULAR, CLEAN, LARGE, WITH_INFINITY, ZERO, ITEMS };

    EACH_BATCH(s)
    {
        Shape shape = sized(s, 11, 8);
        shape.nrhs = 2;
        const Items items = new_items(shape, ITEMS);
        const Slot data = s.routine == ORMQR || s.routine == SYTRS ? B : A;
        const Dense singular = view(&items.before[SINGULAR], A);
        set(view(&items.before[WITH_NAN], data), 1, 0, NAN);
        set(view(&items.before[WITH_INFINITY], data), 1, 0, INFINITY);
        scale_input(&items.before[TINY], 1 / extreme(s));
        scale_input(&items.before[LARGE], extreme(s));
        if (s.routine == GELS || s.routine == SYTRF) {
            multiply_by(part(singular, 0, 0, singular.m, 1), 0);
            multiply_by(view(&items.before[ZERO], A), 0);
        }
        run_items(items, next_layout());

        expect_right_item(items, TINY);
        expect_right_item(items, CLEAN);
        expect_right_item(items, LARGE);
        expect_item_as_reference(items, SINGULAR);
        expect_item_as_reference(items, ZERO);
        for (int i = WITH_NAN; i <= WITH_INFINITY; i += WITH_INFINITY) {
            const Call *bad = &items.after[i];
            EXPECT(!isfinite(norm_in(view(bad, data), bad->arrays[data].written)));
            for (int k = 0; s.routine == SYTRF && k < bad->shape.n && !batches_run_on_cpu(); k++)
                EXPECT(bad->ipiv[k] != 0 && abs(bad->ipiv[k]) <= bad->shape.n);
        }
        release_items(items);
    }
}

TEST(batch_sytrs_marks_an_item_with_malformed_pivots)
{
    if (batches_run_on_cpu()) {
        skip("LAPACK does not check pivots");
        return;
    }
    const Items items = new_items(sized(plain_shape(SYTRS, DOUBLE), 6, 6), 2);
    items.before[0].ipiv[5] = 1 << 30;
    run_items(items, ON_DEVICE);
    EXPECT(items.after[0].info == -1 && isnan(creal(get(view(&items.after[0], B), 0, 0))));
    expect_right_item(items, 1);
    release_items(items);
}

TEST(batch_of_nothing_is_fine)
{
    double b[] = {1, 2, 3, 4};
    int info[] = {9, 9};
    const hoist_array none = {0};

    EXPECT(hoist_geqrf_batch(&(hoist_batch){HOIST_DOUBLE, .count = 0}, 2, 2, (hoist_array){.ld = 2}, none) ==
           HOIST_OK);
    EXPECT(hoist_sytrd_batch(&(hoist_batch){HOIST_DOUBLE, .count = 2}, 'l', 0, none, none, none, none) ==
           HOIST_OK);
    EXPECT(hoist_gels_batch(&(hoist_batch){HOIST_DOUBLE, 2, .info = info}, 'n', 2, 0, 1, none, none,
                            (hoist_array){b, 2, .ld = 2}) == HOIST_OK);
    EXPECT(b[0] == 0 && b[3] == 0 && info[0] == 0 && info[1] == 0);
}

static void expect_refused(hoist_status status, hoist_status expected, const char *name)
{
    describe("%s", name);
    EXPECT(status == expected && strncmp(hoist_status_text(status), name, strlen(name)) == 0);
}

TEST(batch_with_a_bad_argument_names_it_and_changes_nothing)
{
    static const double elements[8] = {1, 2, 3, 4, 5, 6, 7, 8}; /* a write would crash */
    void *const items[] = {(void *)elements, NULL};
    const hoist_batch two = {HOIST_DOUBLE, 2, .info = (int *)elements};
    const hoist_array a = {(void *)elements, 4, .ld = 2}, none = {.ld = 2}, narrow = {a.data, 4, .ld = 1};
    const hoist_array shared = {a.data, 0, .ld = 2}, holed = {(void *)items, HOIST_POINTERS, .ld = 2};

    expect_refused(hoist_geqrf_batch(NULL, 2, 2, a, a), HOIST_BAD_BATCH, "batch ");
    // NOLINTNEXTLINE(*EnumCastOutOfRange)
    expect_refused(hoist_geqrf_batch(&(hoist_batch){.precision = 4}, 2, 2, a, a), HOIST_BAD_PRECISION,
                   "precision ");
    expect_refused(hoist_geqrf_batch(&(hoist_batch){.count = -1}, 2, 2, a, a), HOIST_BAD_COUNT, "count ");
    expect_refused(hoist_geqrf_batch(&two, -1, 2, a, a), HOIST_BAD_M, "m ");
    expect_refused(hoist_geqrf_batch(&two, 2, 2, narrow, a), HOIST_BAD_A, "a ");
    expect_refused(hoist_geqrf_batch(&two, 2, 2, shared, a), HOIST_BAD_A, "a ");
    expect_refused(hoist_geqrf_batch(&two, 2, 2, holed, a), HOIST_BAD_A, "a ");
    expect_refused(hoist_geqrf_batch(&two, 2, 2, a, none), HOIST_BAD_TAU, "tau ");
    expect_refused(hoist_orgqr_batch(&two, 1, 2, 1, a, a), HOIST_BAD_N, "n ");
    expect_refused(hoist_orgqr_batch(&two, 2, 1, 2, a, a), HOIST_BAD_K, "k ");
    expect_refused(hoist_ormqr_batch(&two, 'x', 'N', 2, 2, 2, a, a, a, 0), HOIST_BAD_SIDE, "side ");
    expect_refused(hoist_ormqr_batch(&two, 'L', 'C', 2, 2, 2, a, a, a, 0), HOIST_BAD_TRANS, "trans ");
    expect_refused(hoist_ormqr_batch(&two, 'L', 'N', 2, 2, 2, a, a, a, -1), HOIST_BAD_BLOCK_SIZE,
                   "block_size ");
    expect_refused(hoist_ormqr_batch(&two, 'L', 'N', 2, 2, 2, shared, shared, none, 0), HOIST_BAD_C, "c ");
    expect_refused(hoist_gels_batch(&two, 'N', 2, 2, -1, a, a, a), HOIST_BAD_NRHS, "nrhs ");
    expect_refused(hoist_gels_batch(&two, 'N', 1, 2, 1, a, none, narrow), HOIST_BAD_B, "b ");
    expect_refused(hoist_sytrf_batch(&two, 0, 2, a, a), HOIST_BAD_UPLO, "uplo ");
    expect_refused(hoist_hetrs_batch(&two, 'U', 2, 1, a, none, a), HOIST_BAD_IPIV, "ipiv ");
    expect_refused(hoist_sytrd_batch(&two, 'L', 2, a, none, a, a), HOIST_BAD_D, "d ");
    expect_refused(hoist_sytrd_batch(&two, 'L', 2, a, a, none, a), HOIST_BAD_E, "e ");
}

/* The second item is a zero matrix. Reference LAPACK has no such routine of its own. */
TEST(batch_entry_point_of_mkl_works_in_both_spellings)
{
    typedef void Gels(const char *, int *, int *, int *, double *, int *, int *, double *, int *, int *,
                      int *, int *);
    static const char *const spellings[] = {"dgels_batch_strided_", "dgels_batch_strided"};

    for (int i = 0; i < COUNT(spellings); i++) {
        double a[] = {3, 4, NAN, 0, 0, NAN, 1, 0, NAN}, b[] = {6, 8, 1, 1, 5, 7};
        int one = 1, two = 2, three = 3, info[] = {9, 9, 9};
        Gels *gels;
        *(void **)&gels = dlsym(RTLD_DEFAULT, spellings[i]);

        gels("N", &two, &one, &one, a, &one, &three, b, &two, &two, &three, info);
        EXPECT(info[0] == -6 && a[0] == 3);
        gels("n", &two, &one, &one, a, &two, &three, b, &two, &two, &three, info);
        EXPECT(last_call_logged(batches_run_on_cpu() ? "dgels_batch m=2 n=1 count=3 route=cpu"
                                                     : "dgels_batch m=2 n=1 count=3 route=gpu"));
        EXPECT(info[0] == 0 && info[1] == 0 && info[2] == 0 && a[0] == -5 && isnan(a[2]));
        EXPECT(fabs(b[0] - 2) < 1e-15 && b[2] == 0 && b[3] == 0 && b[4] == 5 && b[5] == 7);
    }
}
