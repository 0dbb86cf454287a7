/* The start and the end of a call. */
#ifndef HOIST_LIFETIME_H
#define HOIST_LIFETIME_H

#include "context.h"

/* Creates what a call would, as far as that goes. */
void warm_up_context(Context *context);

/* Creates whatever the contexts lack, and returns the call on the first one's foreground stream. It may have
 * failed. */
Call *begin_call(const Team *team, Port *port, Terms given, bool is_large);

/* Waits for the streams and the transfers. */
Result end_call(Call *call, int64_t info);

#endif
