/* With HOIST_TEST_OVERRUN, device memory is shorter than what was asked for, which compute-sanitizer must
 * see. */
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_device_allocate(int device, size_t bytes);
void *__wrap_device_allocate(int device, size_t bytes);

void *__wrap_device_allocate(int device, size_t bytes)
{
    enum { LAST_GAP = 256, MISSING = LAST_GAP + 1024 };
    return __real_device_allocate(device,
                                  getenv("HOIST_TEST_OVERRUN") && bytes > MISSING ? bytes - MISSING : bytes);
}
// NOLINTEND(bugprone-reserved-identifier)
