/* Several devices, and matrices beyond their memory. devices.sh has the settings. */
#include <stdlib.h>
#include <string.h>

#include "numeric/batches.h"

/* So some devices have no columns, and the last run has every length. */
TEST(devices_take_any_number_of_runs)
{
    EACH_VARIANT(s, GEQRF, GELQF, GELS, ORGQR, ORGLQ, ORGTR, ORMQR, ORMLQ, ORMTR, SYTRD, SYEVD, SYGVX) {
        const int width =
            takes(s, ARG_M) && !has(s.routine, GIVEN_REFLECTORS) ? sizes()->qr_block : sizes()->sytrd_block;

        for (int runs = 1; runs <= 5; runs++) {
            const int n = runs * width + (runs + (int)s.precision) % 3 - 1;
            Shape shape = sized(s, n + 2 * (runs % 3 - 1), n);
            shape.nrhs = runs;
            check_case(shape, (uint64_t)runs);
        }
    }
}

/* With four devices, the last strips of the product have more than one square. */
TEST(devices_reduce_a_matrix_of_many_strips)
{
    if (!getenv("HOIST_DEVICES")) {
        skip("HOIST_DEVICES is not set");
        return;
    }
    EACH_VARIANT(s, SYTRD)
        if (s.uplo == 'L')
            check_case(sized(s, 0, (sizes()->small ? 270 : 1300) * (s.precision == SINGLE ? 2 : 1) + 1), 1);
}

TEST(devices_share_a_batch)
{
    enum { ITEMS = 50 };

    EACH_VARIANT(s, GEQRF, GELQF, GELS) {
        Call before[ITEMS], after[ITEMS];

        if (!has(s.routine, BATCHED))
            continue;
        for (int i = 0; i < ITEMS; i++) {
            before[i] = start_item(sized(s, 9, 5), (uint64_t)i);
            after[i] = copy_call(&before[i]);
        }
        EXPECT(went_the_tested_way(run_as_batch(after, ITEMS, next_layout() & ~ON_DEVICE)));
        for (int i = 0; i < ITEMS; i++) {
            EXPECT_AT_MOST(residual_of(&before[i], &after[i]), tolerance(before[i].shape));
            release_call(&before[i]);
            release_call(&after[i]);
        }
    }
}

/* Of a square matrix that is larger than HOIST_MEMORY, which is in bytes. */
static int order_beyond(Precision precision, double devices)
{
    const char *limit = getenv("HOIST_MEMORY");
    int n = 0;

    while (limit && (double)n * n * (double)element_bytes(precision) <= devices * strtod(limit, NULL))
        n++;
    return n;
}

static void expect_logged(Shape shape, const char *text)
{
    Call call = start_case(shape, 1), before = copy_call(&call);

    run(&call);
    EXPECT(last_call_logged(text));
    EXPECT_AT_MOST(residual_of(&before, &call), tolerance(shape));
    release_call(&call);
    release_call(&before);
}

TEST(beyond_the_memory_qr_is_streamed_and_not_verified)
{
    if (!getenv("HOIST_MEMORY") || !getenv("HOIST_VERIFY")) {
        skip("HOIST_MEMORY or HOIST_VERIFY is not set");
        return;
    }
    EACH_VARIANT(s, GEQRF, GELQF, GELS, ORGQR, ORGLQ, ORGTR, ORMQR) {
        const int n = order_beyond(s.precision, 1);
        expect_logged(sized(s, n + 5, n), "streamed=yes verify=unverified");
        /* Its panels have to be narrower. */
        if (s.routine == GEQRF)
            expect_logged(sized(s, n * n / 24, 25), "streamed=yes");
    }
    expect_logged(sized(plain_shape(GEQRF, DOUBLE), 20, 20), "verify=passed");
}

/* The cost model has to choose the route, since a forced call would wait for room. */
TEST(on_a_nearly_full_card_qr_goes_in_slabs_and_sytrd_to_the_cpu)
{
    enum { N = 200 };
    const char *cards = getenv("HOIST_TEST_CARD");

    if (!cards || strcmp(cards, "f") != 0) {
        skip("HOIST_TEST_CARD is not f");
        return;
    }
    EACH_VARIANT(s, GEQRF, GELQF, GELS)
        if (s.routine == GEQRF || s.routine == GELS)
            expect_logged(sized(s, N + 5, N), "route=gpu reason=faster streamed=yes");
    expect_logged(sized(plain_shape(SYTRD, DOUBLE), 0, N), "route=cpu reason=memory");
    expect_logged(sized(plain_shape(GEQRF, DOUBLE), 60, 60), "route=gpu reason=faster ms=");
}

TEST(beyond_the_memory_of_one_device_sytrd_takes_all_and_beyond_theirs_the_cpu)
{
    if (!getenv("HOIST_MEMORY") || !getenv("HOIST_DEVICES")) {
        skip("HOIST_MEMORY or HOIST_DEVICES is not set");
        return;
    }
    expect_logged(sized(plain_shape(SYTRD, DOUBLE), 0, order_beyond(DOUBLE, 1)),
                  "route=gpu reason=forced devices=4");
    expect_logged(sized(plain_shape(SYTRD, DOUBLE), 0, order_beyond(DOUBLE, 4)), "route=cpu reason=memory");
}
