/* The one routine that the shim itself calls for another. */
#ifndef HOIST_SYMBOLS_H
#define HOIST_SYMBOLS_H

#include "intercept.h"

extern const Routine *const trsen_routines[];

#endif
