/* Batches in device memory, whose kernels are queued in the program's own CUDA context. */
#ifndef HOIST_DEVICE_BATCHES_H
#define HOIST_DEVICE_BATCHES_H

#include "contract/outcome.h"

Result queue_on_device(const Batch *batch);

#endif
