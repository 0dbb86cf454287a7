/* A call in progress, as a driver sees it: a stream, the card and a sticky status. After a failure every step
 * does nothing, so the status is read only before memory is used and before results are written back. */
#ifndef HOIST_CALL_H
#define HOIST_CALL_H

#include "contract/outcome.h"
#include "gpu/platform/platform.h"
#include "tuning.h"

typedef struct Call Call;

/* A driver starts on the foreground stream, whose kernels go before those of the others. */
enum {
    FOREGROUND,
    FIRST_BACKGROUND,
    BACKGROUND_STREAMS = 3,
    STREAMS = FIRST_BACKGROUND + BACKGROUND_STREAMS
};

/* The same call on another of its streams. */
Call *on_stream(Call *call, int stream);

/* A call may have several devices, and starts on the first. This is the same call and stream on another. */
int device_count(const Call *call);
Call *on_device(Call *call, int device);

/* The most devices that the call has on one card. */
int devices_per_card(const Call *call);

/* What is queued on call from now on waits for what is queued on leader so far, on any device. */
void follow(Call *call, Call *leader);

/* The same for this stream of every device, each waiting for all. */
void join_devices(Call *call);

const Terms *terms(const Call *call);
Stream *stream_of(const Call *call);
Blas *blas_of(const Call *call);
const Card *card(const Call *call);

/* For a kernel whose blocks wait for each other, with one block on each. It may wait for other threads'
 * calls, and the call keeps them until it yields or ends. A call on several devices is alone, and has to see
 * for itself that they all fit. */
void reserve_multiprocessors(Call *call, int wanted);

/* After the last such kernel. If another call waits for them, it waits for the streams and gives them up. */
void yield_multiprocessors(Call *call);

/* The flag, in pinned memory, that a kernel sets when a wait for another block expires. */
int *expiry_flag(const Call *call);

/* These three may be used on any thread. The first failure is the one that is kept. */
bool failed(Call *call);
void fail(Call *call, Outcome outcome, Error error);
void check(Call *call, Error error);

/* For the call's Result. */
void report_found(Call *call, int64_t count);

/* After this, the host sees what the stream has written to pinned memory. */
void await_stream(Call *call);

/* Waits for the stream, and copies a few contiguous elements to the host. After a failure they are zero. */
void fetch(Call *call, Matrix from, void *to);

#endif
