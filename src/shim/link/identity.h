/* Which worker a process goes to, and what that gets of its environment. */
#ifndef HOIST_IDENTITY_H
#define HOIST_IDENTITY_H

#include "contract/greeting.h"

/* A hash of what a program may change between calls, and then needs another worker for: its user and the
 * cards that it sees. */
uint64_t circumstances(void);

/* compute-sanitizer, Nsight Compute or Nsight Systems. */
bool is_under_nvidia_tool(void);

/* The caller frees the list, but not its strings. NULL if there is no memory. */
char **workers_environment(void);

/* Its name is the same in all processes that may share the worker at that path. A setuid program's has none.
 */
Charter charter_for(const char *path, char *const *environment, int64_t turn);

#endif
