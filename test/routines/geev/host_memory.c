/* The condition numbers that need memory of the caller's, when there is none. */
#include <stdlib.h>

#include "numeric/checks.h"

/* The sanitizers have a calloc of their own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static _Thread_local size_t refused_integers;

void *libcs_calloc(size_t count, size_t bytes) __asm__("__libc_calloc");
void *refusing_calloc(size_t count, size_t bytes) __asm__("calloc") __attribute__((visibility("default")));

void *refusing_calloc(size_t count, size_t bytes)
{
    if (count == 0 || count != refused_integers || bytes != sizeof(int64_t))
        return libcs_calloc(count, bytes);
    refused_integers = 0;
    return NULL;
}

TEST(without_host_memory_for_condition_numbers_the_call_is_forwarded)
{
    const int n = 13;

    EACH_VARIANT(s, TRSEN, GEEVX) {
        const bool is_trsen = s.routine == TRSEN;
        Call call = start_case(sized(with_options(s, is_trsen ? "BV" : "BVVB"), n, n), 8);
        Call before = copy_call(&call);

        refused_integers = (size_t)n * (is_trsen ? 3 : 2);
        run(&call);
        EXPECT(refused_integers == 0 && last_call_logged("route=cpu reason=memory") && call.info == 0);
        EXPECT_AT_MOST(residual_of(&before, &call), tolerance(call.shape));
        release_call(&call);
        release_call(&before);
    }
}

#endif
