/* Whether a descriptor still is what it was. A program may close any, and the next file that it opens then
 * has that number. */
#ifndef HOIST_STREAMS_H
#define HOIST_STREAMS_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    bool is_open;
    dev_t device;
    ino_t inode;
} FileIdentity;

FileIdentity identity_of(int file);
bool is_same_file(FileIdentity a, FileIdentity b);

/* For stdout and stderr: it is the one that the process began with, or the program has redirected it on
 * purpose. */
bool is_standard_stream(int file);

#endif
