/* Why a call took its route. reason_name() spells them for the log. */
#ifndef HOIST_REASON_H
#define HOIST_REASON_H

typedef enum {
    REASON_NONE, /* nothing has decided the route yet */
    REASON_FASTER,
    REASON_FORCED,
    REASON_ON_DEVICE,
    REASON_NO_LAPACK,
    REASON_SMALL,
    REASON_THREADS,
    REASON_RANKS,
    REASON_STARTUP,
    REASON_QUERY,
    REASON_INVALID,
    REASON_EMPTY,
    REASON_UNKNOWN_WIDTH,
    REASON_NO_GPU,
    REASON_NOT_FINITE,
    REASON_NO_CONVERGENCE,
    REASON_MEMORY,
    REASON_DEVICE_ERROR,
    REASON_REJECTED,
    REASON_IN_HANDLER,
    REASON_COUNT
} Reason;

#endif
