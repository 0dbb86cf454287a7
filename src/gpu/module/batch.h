/* Batches, in host memory or in device memory. */
#ifndef HOIST_MODULE_BATCH_H
#define HOIST_MODULE_BATCH_H

#include "contract/batch.h"
#include "gpu/runtime/call.h"

void run_host_batch(Call *call, const Batch *batch);

/* It only queues kernels on the batch's own stream. */
Result queue_device_batch(const Card *chosen, const Batch *batch);

#endif
