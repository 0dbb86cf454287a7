/* The limits for a card, as this module has them tuned. */
#ifndef HOIST_TUNED_LIMITS_H
#define HOIST_TUNED_LIMITS_H

#include "gpu/runtime/tuning.h"
#include "launcher.h"

#include "tuning.def"

static inline BatchLimits limits_on(const Card *card)
{
#pragma push_macro("TUNABLE")
#undef TUNABLE
#define TUNABLE(name, value, small) TUNED(name),
    return (BatchLimits){
        card->shared_bytes,
#include "tuning.def"
    };
#pragma pop_macro("TUNABLE")
}

#endif
