/* What a stub of ScaLAPACK hands to the rest of the shim. */
#ifndef HOIST_SCALAPACK_INTERCEPT_H
#define HOIST_SCALAPACK_INTERCEPT_H

#include "routine.h"

/* Computes one rank's share of a call, on either route. caller is the stub's return address. */
void intercept_on_grid(GridRoutine *routine, const Given *given, const void *caller);

#endif
