/* The shim that belongs to this command. */
#ifndef HOIST_INSTALLED_H
#define HOIST_INSTALLED_H

#include <stdbool.h>

typedef struct {
    void *handle;
    char *directory; /* absolute */
} Shim;

/* It is opened locally, so a LAPACK's calls to itself do not reach it. */
Shim open_shim(void);

/* For the programs that this process becomes or starts. */
void preload(Shim shim);

/* The file's name as the loader has found it. */
const char *file_of(void *handle);

/* An address in the same object. */
const void *inside(void *handle);

/* Before the shim's first call: it then offloads all, and logs to a private file. */
void force_offloads(bool verify);

/* Of the calls since the last use: why one stayed on the CPU, such as "reason=memory", or NULL. */
const char *find_refusal(void);

#endif
