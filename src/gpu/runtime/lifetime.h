/* The start and the end of a call. */
#ifndef HOIST_LIFETIME_H
#define HOIST_LIFETIME_H

#include "context.h"

/* Of an error before a driver has started. */
static inline Outcome outcome_of(Error error)
{
    return error == CARD_IS_FULL ? NO_MEMORY : DEVICE_ERROR;
}

/* Creates whatever the contexts lack, and returns the call on the first one's foreground stream. It may have
 * failed. */
Call *begin_call(const Team *team, Terms given, const int *is_abandoned);

void finish_streams(Call *call);

/* Waits for the streams and the transfers. */
Result end_call(Call *call, int64_t info);

#endif
