/* The reader of tasks. A program whose memory has been damaged must not harm the others. */
#ifndef HOIST_CHECK_H
#define HOIST_CHECK_H

#include "contract/channel.h"

/* sent may hold any bytes. The task is made anew from its sizes, options and addresses, as the shim makes
 * one. Returns SOLVED if there is one, MALFORMED, or NO_MEMORY if no machine has room for it. */
Outcome check_task(const Task *sent, Task *task);

#endif
