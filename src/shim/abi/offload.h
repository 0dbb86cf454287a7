/* The GPU's route, and what becomes of a call that it does not solve. */
#ifndef HOIST_OFFLOAD_H
#define HOIST_OFFLOAD_H

#include "contract/outcome.h"
#include "shim/route/policy.h"

/* Takes a problem or a batch in host memory. If the call has to be forwarded, it changes the route. */
Result offload(const char *name, const Problem *problem, const Batch *batch, Route *route);

/* The same for a copy of the caller's arrays, which a failure may leave half written. */
Result offload_copy(const char *name, const Problem *problem, Route *route);

#endif
