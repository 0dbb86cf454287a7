#ifndef HOIST_BATCH_H
#define HOIST_BATCH_H

#include "gpu/runtime/call.h"

/* A batch in host memory. */
void drive_batch(Call *call, const Batch *batch);

#endif
