/* The probe sees a lower triangle, as the driver does. */
#ifndef HOIST_LDL_PROBES_H
#define HOIST_LDL_PROBES_H

#include "gpu/runtime/driver.h"

bool probe_sytrf(const Trial *t);

#endif
