/* The probe sees a lower triangle, as the driver does. */
#ifndef HOIST_SYTRD_PROBES_H
#define HOIST_SYTRD_PROBES_H

#include "gpu/runtime/driver.h"

bool probe_sytrd(const Trial *t);

#endif
