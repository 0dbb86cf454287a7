/* Their values on a real card. */
#include "gpu/runtime/tuning.h"

#undef TUNABLE
#define TUNABLE(name, value, small) int64_t TUNED(name) = (value);
#include "tunables.def"
