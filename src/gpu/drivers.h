/* A driver takes all its memory, uploads, computes and queues the downloads. It returns LAPACK's INFO. */
#ifndef HOIST_DRIVERS_H
#define HOIST_DRIVERS_H

#include "call.h"

typedef int64_t Driver(Call *call, const Problem *problem);

#define ROUTINE(name, ...) Driver drive_##name;
#include "routines.def"
#undef ROUTINE

#endif
