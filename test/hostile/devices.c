/* Where the memory of calls on several devices lies. The suite gives them two, whose memory is never idle. */
#include <pthread.h>

#include "hostile.h"

static double share_of(int device)
{
    return (double)device_bytes(1U << device) / (double)device_bytes(~0U);
}

static double second_devices_bytes(Shape shape)
{
    end_worker();
    check_case(shape, 1);
    return (double)device_bytes(2);
}

/* At these sizes the workspace is as large as the matrix, so further columns are counted. Their rows are
 * padded. */
TEST(two_devices_each_hold_about_half_of_the_matrix)
{
    enum { M = 900, N = 160 };
    const double before = second_devices_bytes(sized(plain_shape(GEQRF, DOUBLE), M, N));
    const double after = second_devices_bytes(sized(plain_shape(GEQRF, DOUBLE), M, 2 * N));

    EXPECT(share_of(0) > 0.45 && share_of(1) > 0.45);
    EXPECT_AT_MOST((after - before) / (M * N * sizeof(double)), 0.7);
}

static void *run_one(void *call)
{
    run(call);
    return NULL;
}

/* Two calls may miss each other, but not every time. */
TEST(two_devices_are_both_used_by_concurrent_calls_only)
{
    Call before = start_case(sized(plain_shape(SYTRF, DOUBLE), 0, 50), 2), alone = copy_call(&before);

    end_worker();
    run_and_check(&alone);
    EXPECT(share_of(0) == 1);
    for (int round = 0; round < 50 && share_of(1) == 0; round++) {
        Call calls[] = {copy_call(&before), copy_call(&before)};
        pthread_t threads[2];

        for (int i = 0; i < 2; i++)
            pthread_create(&threads[i], NULL, run_one, &calls[i]);
        for (int i = 0; i < 2; i++) {
            pthread_join(threads[i], NULL);
            EXPECT(same_results(&alone, &calls[i]));
            release_call(&calls[i]);
        }
    }
    EXPECT(share_of(1) == 0.5);
    release_call(&before);
    release_call(&alone);
}
