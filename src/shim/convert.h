/* Calls of a LAPACK whose integers have the other size than the caller's. */
#ifndef HOIST_CONVERT_H
#define HOIST_CONVERT_H

#include "intercept.h"

/* The arguments have the caller's width. It aborts with a message if a size does not fit the library's. */
void call_converted(const Routine *routine, Function function, Arguments given);

#endif
