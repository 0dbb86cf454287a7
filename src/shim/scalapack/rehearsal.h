/* Each of ScaLAPACK's routines has rules of its own for alignment and workspace. So its own checks are run:
 * by a query, or by a call whose orders are zero. That also sets WORK(1). All ranks take part. */
#ifndef HOIST_REHEARSAL_H
#define HOIST_REHEARSAL_H

#include "call.h"

typedef enum {
    ACCEPTED,
    SHORT_OF_WORKSPACE, /* on this rank */
    REFUSED             /* on all ranks, where PXERBLA has been called and INFO is set */
} Rehearsal;

Rehearsal rehearse(const GridCall *call);

#endif
