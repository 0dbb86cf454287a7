/* The launchers of the kernels for batches. */
#ifndef HOIST_BATCH_KERNELS_H
#define HOIST_BATCH_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* batch.cu. The batch's arrays are in device memory. */

/* In elements for each item. */
int64_t batch_workspace(const Call *call, const Batch *batch);
void batch_kernels(Call *call, const Batch *batch, void *workspace);

__END_DECLS

#endif
