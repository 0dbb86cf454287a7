/* A host batch goes through the device in chunks, so it may be of any length. Three chunks are there at a
 * time: one arrives, one is computed and one leaves. Several devices take the chunks in turn. Items keep
 * their layout, but lose their gaps. */
#include "batch.h"

#include <stdatomic.h>

#include "gpu/batch/tuned_limits.h"
#include "gpu/runtime/driver.h"

/* Only a batch loads it. NULL if that fails. */
static const BatchLauncher *launcher(void)
{
    static const BatchLauncher *_Atomic table;

    if (!table)
        table = platform_batch_symbol(BATCH_LAUNCHER_NAME);
    return table;
}

/* In elements for each item. */
static int64_t workspace_on(const Card *chosen, const Batch *batch)
{
    const BatchLimits limits = limits_on(chosen);
    return launcher()->workspace(&limits, batch);
}

enum { STAGES = 3 };

typedef struct {
    Call *call;
    Batch batch; /* on the device */
    Matrix arrays[BATCH_ARRAYS], workspace;
    int64_t first;
    Ticket last_transfer;
} Chunk;

/* An item as the column-major matrix that its memory is. */
static HostMatrix stored_item(const BatchArray *array)
{
    const int64_t m = array->row_major ? array->cols : array->rows,
                  n = array->row_major ? array->rows : array->cols;
    return host_view((Operand){.type = array->type, .rows = m, n, array->ld});
}

static int64_t bytes_of_item(const Batch *batch)
{
    int64_t bytes = 0;

    for (const BatchArray *array = batch->arrays; array < batch->arrays + BATCH_ARRAYS; array++)
        bytes += array->rows * array->cols * element_size(array->type);
    return bytes;
}

static int64_t chunk_length(Call *call, const Batch *batch)
{
    const int64_t item_bytes =
        bytes_of_item(batch) + workspace_on(card(call), batch) * element_size(batch->problem.type) + 1;

    /* Large items still come in numbers that fill the card, if there is room. */
    const int64_t wanted = max(TUNED(batch_chunk_bytes) / item_bytes, TUNED(multiprocessors));
    const int64_t room = min(arena_limit(call) / STAGES / 2, TUNED(batch_chunk_bytes) * 8) / item_bytes;
    return max(min(min(wanted, room), divide_up(batch->count, device_count(call))), 1);
}

static Chunk carve_chunk(Call *call, const Batch *batch, int64_t length)
{
    Chunk chunk = {call, *batch,
                   .workspace =
                       scratch(call, batch->problem.type, workspace_on(card(call), batch) * length, 1),
                   .last_transfer = NO_TICKET};

    for (int slot = 0; slot < BATCH_ARRAYS; slot++) {
        BatchArray *array = &chunk.batch.arrays[slot];
        const HostMatrix item = stored_item(array);
        const int64_t elements = array->data ? item.rows * item.cols : 0;
        const Matrix memory = scratch(call, array->type, elements * length, 1);

        chunk.arrays[slot] = (Matrix){array->type, item.rows, item.cols, item.rows, memory.data};
        array->data = elements > 0 ? memory.data : NULL;
        array->pointers = false;
        array->stride = elements;
        array->ld = item.rows;
    }
    return chunk;
}

static void transfer_chunk(Call *call, const Batch *batch, Chunk *chunk, bool up)
{
    for (BatchSlot slot = 0; slot < BATCH_ARRAYS; slot++) {
        const BatchArray *array = &batch->arrays[slot];
        const Part part = !array->triangle ? WHOLE : batch->problem.upper != array->row_major ? UPPER : LOWER;
        const Items items = {slot, chunk->first, chunk->batch.count, array->pointers ? -1 : array->stride,
                             chunk->batch.count * bytes_of_item(batch)};

        if (chunk->batch.arrays[slot].data && (up ? array->read : array->written))
            transfer_items(call, items, stored_item(array), chunk->arrays[slot], part, up);
    }
    chunk->last_transfer = last_transfer(call);
}

static void launch_chunk(const Chunk *chunk, BatchKernel *chosen)
{
    const BatchLimits limits = limits_on(card(chunk->call));
    Stream *const stream = stream_of(chunk->call);

    if (!failed(chunk->call))
        check(chunk->call, stream_select(stream));
    if (!failed(chunk->call))
        check(chunk->call, launcher()->launch(&limits, &chunk->batch, chunk->workspace.data, stream, chosen));
}

void run_host_batch(Call *call, const Batch *batch, BatchKernel *chosen)
{
    if (!launcher()) {
        fail(call, DEVICE_ERROR, BATCH_MODULE_FILE " cannot be loaded");
        return;
    }

    const int64_t length = chunk_length(call, batch), count = divide_up(batch->count, length);
    const int devices = device_count(call), slots = STAGES * devices;
    Chunk chunks[STAGES * MOST_DEVICES] = {0};

    do
        for (int i = 0; i < slots; i++)
            chunks[i] = carve_chunk(on_device(call, i % devices), batch, i < count ? length : 0);
    while (arena_grew(call));

    /* Downloads keep their order, so a chunk leaves only when the other devices have theirs. */
    for (int64_t i = 0; i < count + devices && !failed(call); i++) {
        if (i < count) {
            Chunk *next = &chunks[i % slots];
            await(call, next->last_transfer);
            next->first = i * length;
            next->batch.count = min(length, batch->count - next->first);
            /* On an idle stream, the upload does not wait for the kernel before it. */
            transfer_chunk(on_stream(next->call, FIRST_BACKGROUND), batch, next, true);
        }
        if (i > 0 && i <= count) {
            Chunk *chunk = &chunks[(i - 1) % slots];
            await(call, chunk->last_transfer);
            launch_chunk(chunk, chosen);
        }
        if (i >= devices) {
            Chunk *done = &chunks[(i - devices) % slots];
            transfer_chunk(done->call, batch, done, false);
        }
    }
}
