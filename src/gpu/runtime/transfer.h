/* Transfers between the caller's arrays and the device. They go on while the driver queues more work, and
 * each starts when the call's stream gets to where it was queued. Each direction keeps its own order. */
#ifndef HOIST_TRANSFER_H
#define HOIST_TRANSFER_H

#include "pump.h"

/* Chooses between the most bytes in a second and the earliest first ones. It first waits for all transfers.
 */
void set_transfer_bound(Call *call, bool is_transfer_bound);

/* The rest of the device's matrix becomes zero. The call fails if the part holds a NaN or an infinity. */
Ticket upload(Call *call, HostMatrix from, Matrix to, Part part);

/* The same with a choice. What is not scanned may come after downloads, and does not hold them up. */
Ticket send_up(Call *call, HostMatrix from, Matrix to, Part part, bool is_scanned);

/* Fails the call as an upload would, but moves nothing, and returns when it is done. If it is asked for it,
 * it returns the largest magnitude in the part. */
double scan(Call *call, HostMatrix a, Part part, bool for_largest);

/* For what has been scanned, or is a result. It may come after downloads, and does not wait for them. The
 * rest of the device's matrix is undefined. */
Ticket reload(Call *call, HostMatrix from, Matrix to, Part part);

/* A call queues all its uploads before its first download, which then waits for them. Nothing is written once
 * the call has failed. */
Ticket download(Call *call, Matrix from, HostMatrix to, Part part);

/* A copy of a column, for the driver itself to read and then to free. It is of no use if the call has failed.
 */
char *mirror(Call *call, HostMatrix column);

/* Some items of a batch. */
typedef struct {
    BatchSlot array;
    int64_t first, count;
    int64_t stride; /* -1 if each has a pointer */
    int64_t bytes;  /* of all their arrays */
} Items;

/* Each item has the shape and steps of host. On the device they follow the first one without gaps. They may
 * hold anything, and uploads may follow downloads. */
void transfer_items(Call *call, Items items, HostMatrix host, Matrix first, Part part, bool up);

void await_transfers(Call *call);

/* And for all streams of all its devices. */
void await_all_work(Call *call);

Ticket last_transfer(const Call *call);
Ticket last_upload(const Call *call);

#endif
