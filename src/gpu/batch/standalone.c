/* What on_device.c finds in the GPU module when the tests link it there. */
#include "tuned_limits.h"

#undef TUNABLE
#define TUNABLE(name, value, small) int64_t TUNED(name) = (value);
#include "tuning.def"

extern const BatchLauncher BATCH_LAUNCHER;

const void *platform_batch_symbol(const char *name)
{
    (void)name;
    return &BATCH_LAUNCHER;
}
