/* Which route a call takes. It depends on the arguments, the settings and the earlier calls, never on a
 * clock. */
#ifndef HOIST_POLICY_H
#define HOIST_POLICY_H

#include "config.h"
#include "request.h"

typedef struct {
    bool gpu;
    Reason reason;
    BatchKernel kernel; /* of a batch on the GPU */
} Route;

Route choose_route(Mode mode, Cost cost);

#endif
