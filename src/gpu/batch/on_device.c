/* A batch in device memory belongs to a program that uses CUDA already, so this runs in the program. */
#include "contract/module.h"
#include "tuned_limits.h"

static Result queue(const Batch *batch)
{
    const BatchLauncher *const launcher = platform_batch_symbol(BATCH_LAUNCHER_NAME);
    Card card = {0};
    Stream *const stream = stream_borrow(batch->stream, &card);

    if (!launcher || !stream)
        return (Result){.outcome = NO_GPU};

    const BatchLimits limits = limits_on(&card);
    const size_t needed =
        (size_t)(launcher->workspace(&limits, batch) * batch->count * element_size(batch->problem.type));
    if (batch->workspace_query) {
        *batch->workspace_query = needed;
        return (Result){.outcome = SOLVED};
    }
    if (needed > 0 &&
        (!batch->workspace || (uintptr_t)batch->workspace % 16 || batch->workspace_bytes < needed))
        return (Result){.outcome = NO_MEMORY};

    BatchKernel kernel;
    const Error error = launcher->launch(&limits, batch, batch->workspace, stream, &kernel);
    return error ? failure(DEVICE_ERROR, error) : (Result){SOLVED, .kernel = kernel};
}

EXPORT const DeviceBatches DEVICE_BATCHES = {queue};
