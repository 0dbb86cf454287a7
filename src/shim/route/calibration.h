/* The measurements that the cost model goes by: the user's profile where it fits, and otherwise the built-in
 * one. */
#ifndef HOIST_CALIBRATION_H
#define HOIST_CALIBRATION_H

#include "profile.h"
#include "shim/loader/library.h"

typedef struct {
    const Profile *profile;
    bool is_own;
} Calibration;

Calibration built_in_calibration(void);

/* card is NULL while it is unknown. A profile that is damaged or does not fit gets one warning. */
Calibration calibration_on(const CardFacts *card, const Vendor *vendor);

/* The same, but the built-in one if the user's lacks this cost's curve. */
Calibration calibration_for(Cost cost, const CardFacts *card, const Vendor *vendor);

#endif
