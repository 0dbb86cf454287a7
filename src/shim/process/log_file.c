#include "log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/quiet_write.h"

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

static bool is_plain_file(const char *name)
{
    return (!begins_with(name, "/dev/") || begins_with(name, "/dev/shm/")) && !begins_with(name, "/proc/") &&
           !is_fifo(name);
}

/* Appends from several nodes can overwrite each other, so each rank has a file. A device, a descriptor or a
 * FIFO is left as it is. */
static char *own_path_of(const char *name, int64_t rank)
{
    char *path;

    if (rank < 0 || !is_plain_file(name))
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

static bool has_room_soon(int file)
{
    return poll(&(struct pollfd){file, POLLOUT, 0}, 1, READER_PATIENCE_MILLISECONDS) > 0;
}

/* A path that names a descriptor may lead to another file by now. */
static bool is_still(const LogFile *log, int file)
{
    return !log->identity.is_open || is_same_file(identity_of(file), log->identity);
}

/* A slow reader is waited for. One that has stopped loses lines until it reads again. */
static void write_or_drop(int file, const Line *line)
{
    static atomic_bool has_stopped;
    bool written = write_line(file, line);

    if (!written && errno == EAGAIN && !has_stopped && has_room_soon(file))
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
    if (is_still(log, file))
        write_or_drop(file, line);
    close(file);
}

static bool write_whole(int file, struct iovec text)
{
    while (text.iov_len > 0) {
        const ssize_t written = write_quietly(file, &text, 1);

        if (written >= 0)
            text = (struct iovec){(char *)text.iov_base + written, text.iov_len - (size_t)written};
        else if (errno != EAGAIN || !has_room_soon(file))
            return false;
    }
    return true;
}

bool replace_contents(const LogFile *log, int process, struct iovec text)
{
    char own[PATH_MAX + 16];

    if (!log->path)
        return !is_standard_stream(log->stream) || write_whole(log->stream, text);

    const bool is_plain = is_plain_file(log->path);
    snprintf(own, sizeof own, "%s.p%d", log->path, process);
    const int file = open_to_append(is_plain && process ? own : log->path);
    if (file < 0)
        return false;
    const bool is_written =
        !is_still(log, file) || ((!is_plain || ftruncate(file, 0) == 0) && write_whole(file, text));
    return close(file) == 0 && is_written;
}
