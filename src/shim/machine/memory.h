/* The node's memory, and which processes can share it. */
#ifndef HOIST_MACHINE_MEMORY_H
#define HOIST_MACHINE_MEMORY_H

#include "contract/types.h"

/* The bytes that the process can still take, within the node's memory and its cgroups' limits. */
int64_t available_memory(void);

/* The same for all processes under one running kernel. */
uint64_t node_identity(void);

#endif
