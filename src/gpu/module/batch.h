/* Batches in host memory. */
#ifndef HOIST_MODULE_BATCH_H
#define HOIST_MODULE_BATCH_H

#include "gpu/runtime/call.h"

void run_host_batch(Call *call, const Batch *batch, BatchKernel *chosen);

#endif
