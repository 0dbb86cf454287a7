/* A process whose main thread leaves by pthread_exit ends with its last thread. hoist's own would keep it
 * alive. */
#ifndef HOIST_LAST_THREAD_H
#define HOIST_LAST_THREAD_H

#include <stdbool.h>

/* Before hoist starts a thread that stays. The process then exits when none of the program's own is left. */
bool watch_for_last_thread(void);

#endif
