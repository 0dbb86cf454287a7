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
Calibration calibration_for(const CardFacts *card, const Vendor *vendor);

#endif
