/* For a matrix whose rows pass through the device in blocks. */
#ifndef HOIST_SVD_DRIVERS_H
#define HOIST_SVD_DRIVERS_H

#include "gpu/runtime/driver.h"

extern const Driver out_of_core_gesdd, out_of_core_gelsd;

#endif
