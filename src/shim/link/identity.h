/* Which worker a process goes to, and what that gets of its environment. */
#ifndef HOIST_IDENTITY_H
#define HOIST_IDENTITY_H

#include "contract/greeting.h"

/* A hash of what a program may change between calls, and then needs another worker for: its user and the
 * cards that it sees. */
uint64_t circumstances(void);

/* What the link's thread needs of the process's environment, which the program may change meanwhile. */
typedef struct {
    uint64_t circumstances;
    bool is_under_tool; /* compute-sanitizer, Nsight Compute or Nsight Systems */
    char **environment; /* the worker's, in one block that is to be freed. NULL if there is no memory. */
} Surroundings;

Surroundings copy_surroundings(void);

/* Its name is the same in all processes that may share the worker at that path. A setuid program's has none.
 */
Charter charter_for(const char *path, const Surroundings *surroundings, int64_t turn);

#endif
