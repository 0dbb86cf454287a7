/* Block sizes and thresholds. tuning.def lists and explains them. */
#ifndef HOIST_TUNING_H
#define HOIST_TUNING_H

#include "platform.h"

typedef struct {
#define TUNABLE(name, value, small) int64_t name;
#include "tuning.def"
#undef TUNABLE
} Tuning;

/* The values for this card, changed by HOIST_TEST_TUNING: a list, with commas, of "small" and name=value.
 * False, after a message, if that list is wrong. */
bool choose_tuning(const Card *card, Tuning *tuning);

#endif
