#ifndef HOIST_MODULE_TUNING_H
#define HOIST_MODULE_TUNING_H

#include "gpu/platform/platform.h"

/* Sets the values for this card, changed by HOIST_TEST_TUNING: a list, with commas, of "small" and
 * name=value. False, after a message, if that list is wrong. */
bool choose_tuning(const Card *card);

#endif
