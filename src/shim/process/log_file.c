#include "log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READER_PATIENCE_MILLISECONDS = 1000 };

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_fifo(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
}

/* A FIFO without a reader fails at once. */
static int open_to_append(const char *path)
{
    return open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
}

/* 0 if it names neither stdout nor stderr. */
static int stream_named(const char *name)
{
    static const char *const names[][3] = {{"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"},
                                           {"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"}};
    for (int i = 0; i < 6; i++)
        if (strcmp(name, names[i / 3][i % 3]) == 0)
            return STDOUT_FILENO + i / 3;
    return 0;
}

/* Appends from several nodes can overwrite each other, so each rank has a file. A device, a descriptor or a
 * FIFO is left as it is. */
static char *own_path_of(const char *name, int64_t rank)
{
    char *path;

    if (rank < 0 || (begins_with(name, "/dev/") && !begins_with(name, "/dev/shm/")) ||
        begins_with(name, "/proc/") || is_fifo(name))
        return strdup(name);
    return asprintf(&path, "%s.%" PRId64, name, rank) < 0 ? NULL : path;
}

bool open_log_file(const char *name, int64_t rank, LogFile *log)
{
    *log = (LogFile){.stream = stream_named(name)};
    if (log->stream)
        return true;

    char *const path = own_path_of(name, rank);
    const int file = path ? open_to_append(path) : -1;
    if (file >= 0) {
        /* The program may change its directory. */
        log->path = path[0] == '/' ? strdup(path) : realpath(path, NULL);
        if (begins_with(path, "/dev/fd/") || begins_with(path, "/proc/"))
            log->identity = identity_of(file);
        /* A FIFO's reader stops when no writer is left, so this copy stays open. It is never used. */
        if (is_fifo(path))
            fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(file);
    }
    free(path);
    return log->path != NULL;
}

/* A slow reader is waited for. One that has stopped loses lines until it reads again. */
static void write_or_drop(int file, const Line *line)
{
    static atomic_bool has_stopped;
    bool written = write_line(file, line);

    if (!written && errno == EAGAIN && !has_stopped &&
        poll(&(struct pollfd){file, POLLOUT, 0}, 1, READER_PATIENCE_MILLISECONDS) > 0)
        written = write_line(file, line);
    has_stopped = !written;
}

/* A descriptor kept open could be closed by the program, and its number reused for the program's data. */
void write_to_log(const LogFile *log, const Line *line)
{
    if (!log->path) {
        write_to_stream(log->stream, line);
        return;
    }
    const int file = open_to_append(log->path);
    if (file < 0)
        return;
    if (!log->identity.is_open || is_same_file(identity_of(file), log->identity))
        write_or_drop(file, line);
    close(file);
}
