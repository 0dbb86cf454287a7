/* Where the log's lines go, or the report's JSON. */
#ifndef HOIST_LOG_FILE_H
#define HOIST_LOG_FILE_H

#include <stdint.h>
#include <sys/uio.h>

#include "message.h"
#include "streams.h"

typedef struct {
    const char *path;      /* absolute, or NULL for a standard stream */
    int stream;            /* that stream */
    FileIdentity identity; /* if the path names a descriptor */
} LogFile;

/* rank is -1 outside a job. If it returns false, errno says why. */
bool open_log_file(const char *name, int64_t rank, LogFile *log);

void write_to_log(const LogFile *log, const Line *line);

/* A process that is not 0 gets a file of its own beside a regular one. If it returns false, errno says why.
 */
bool replace_contents(const LogFile *log, int process, struct iovec text);

#endif
