/* The GPU module, which is opened at the first offload. */
#ifndef HOIST_MODULE_H
#define HOIST_MODULE_H

#include "request.h"

/* Returns REASON_NONE and sets *result, or returns why the module cannot be asked. */
Reason module_solve(const Problem *problem, Result *result);

#endif
