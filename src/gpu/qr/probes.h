/* Each probe sees its arrays as its driver does: as those of QR. */
#ifndef HOIST_QR_PROBES_H
#define HOIST_QR_PROBES_H

#include "gpu/runtime/driver.h"

bool probe_geqrf(const Trial *t);
bool probe_gels(const Trial *t);
bool probe_tpqrt(const Trial *t);

#endif
