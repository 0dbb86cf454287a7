/* Where the log's lines go. */
#ifndef HOIST_LOG_FILE_H
#define HOIST_LOG_FILE_H

#include <stdint.h>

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

#endif
