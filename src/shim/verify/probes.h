/* Each sees its arrays as its driver does: LQ as QR, and any triangle as the lower one. */
#ifndef HOIST_PROBES_H
#define HOIST_PROBES_H

#include "trial.h"

Probe probe_geqrf, probe_gels, probe_tpqrt, probe_sytrd, probe_sytrf, probe_potrf, probe_potrs, probe_syev,
    probe_stedc;

bool can_probe_syev(const Problem *p, int64_t info);

#endif
