/* A copy for data that the processor will not read again soon. */
#ifndef HOIST_BULK_COPY_H
#define HOIST_BULK_COPY_H

#include <stddef.h>

/* Like memcpy. The result is in memory, where the device sees it, on return. */
void bulk_copy(char *restrict to, const char *restrict from, size_t bytes);

#endif
