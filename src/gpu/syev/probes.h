#ifndef HOIST_SYEV_PROBES_H
#define HOIST_SYEV_PROBES_H

#include "gpu/runtime/driver.h"

bool probe_syev(const Trial *t), probe_stedc(const Trial *t);
bool can_probe_syev(const Problem *p, int64_t info);

#endif
