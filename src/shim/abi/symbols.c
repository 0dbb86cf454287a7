/* The exported symbols of every routine. */
#include "routines/numbers.h"
#include "stubs.h"

#include "routines/routines.def"
