/* Timed calls of LAPACK. */
#ifndef HOIST_TIMING_H
#define HOIST_TIMING_H

#include "routines/catalogue.h"

/* The median time of a routine's measured call in a loaded library, in microseconds, on random input of order
 * n. It is repeated until it has taken about so long. */
int64_t time_routine(void *library, Variant routine, int64_t n, int64_t enough);

#endif
