/* Block sizes, thresholds and periods. Each folder lists its own in a tuning.def, with a name, the value on a
 * real card, and the small value with which a 50 by 50 matrix crosses it. They are set once, before the first
 * call. */
#ifndef HOIST_TUNING_H
#define HOIST_TUNING_H

#include <stdint.h>

#define TUNED(name) tuned_##name

/* Including a tuning.def declares its names. */
#define TUNABLE(name, value, small) extern __attribute__((visibility("hidden"))) int64_t TUNED(name);
#include "tuning.def"

#endif
