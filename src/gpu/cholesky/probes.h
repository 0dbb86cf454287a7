/* Each probe sees U as L^H, as the drivers do. */
#ifndef HOIST_CHOLESKY_PROBES_H
#define HOIST_CHOLESKY_PROBES_H

#include "gpu/runtime/driver.h"

bool probe_potrf(const Trial *t), probe_potrs(const Trial *t);

#endif
