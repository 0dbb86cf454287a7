/* Transfers between the caller's arrays and the device. They run on a pool of threads while the driver goes
 * on queueing work, and each starts when the call's stream gets to where it was queued. */
#ifndef HOIST_TRANSFER_H
#define HOIST_TRANSFER_H

#include "call.h"
#include "contract/batch.h"
#include "host_matrix.h"

/* Transfers are numbered in the order of queueing, for all the devices of a call together. */
typedef int64_t Ticket;
enum { NO_TICKET = -1 };

/* The rest of the device's matrix becomes zero. The call fails if the part holds a NaN or an infinity. */
Ticket upload(Call *call, HostMatrix from, Matrix to, Part part);

/* Fails the call as an upload would, but moves nothing, and returns when it is done. If it is asked for it,
 * it returns the largest magnitude in the part. */
double scan(Call *call, HostMatrix a, Part part, bool for_largest);

/* For what has been scanned, or is a result. It may come after downloads, and does not wait for them. The
 * rest of the device's matrix is undefined. */
Ticket reload(Call *call, HostMatrix from, Matrix to, Part part);

/* A call queues all its uploads before its first download, which then waits for them. Nothing is written once
 * the call has failed. */
void download(Call *call, Matrix from, HostMatrix to, Part part);

/* Some items of a batch. */
typedef struct {
    const BatchArray *array;
    int64_t first, count;
} Items;

/* Each item has the shape and steps of host. On the device they follow the first one without gaps. They may
 * hold anything, and uploads may follow downloads. */
void transfer_items(Call *call, Items items, HostMatrix host, Matrix first, Part part, bool up);

/* Returns when this transfer and all earlier ones are complete. */
void await(Call *call, Ticket ticket);
void await_transfers(Call *call);
Ticket last_transfer(const Call *call);

typedef struct Copiers Copiers;

/* The call's own thread counts as one. */
Copiers *start_copiers(int64_t threads);

/* Their streams and events, and their buffers if the pool is that of a call's first device. The others lend
 * it only their streams and events. */
Error create_copy_resources(Copiers *pool, int device, bool with_buffers);
void forget_copy_resources(Copiers *pool);

#endif
