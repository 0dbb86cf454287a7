/* Each sees its arrays as its driver does: LQ as QR, and any triangle as the lower one. */
#ifndef HOIST_PROBES_H
#define HOIST_PROBES_H

#include "trial.h"

Probe probe_geqrf, probe_gels, probe_tpqrt, probe_sytrd, probe_sytrf, probe_potrf, probe_potrs, probe_syev,
    probe_stedc;
Probe probe_level3, probe_getrf, probe_getrs, probe_getri, probe_trtrs, probe_trtri, probe_lauum, probe_potri,
    probe_sytri;
Probe probe_svd, probe_gelsd, probe_gelsy, probe_geqp3, probe_qrdc2, probe_gebrd;
Probe probe_gehrd, probe_hseqr, probe_trsen, probe_geev, probe_trevc3;

bool can_probe_qrdc2(const Problem *p, int64_t info);
bool can_probe_svd(const Problem *p, int64_t info);
bool can_probe_syev(const Problem *p, int64_t info);
bool can_probe_sytri(const Problem *p, int64_t info);
bool can_probe_trevc3(const Problem *p, int64_t info);

#endif
