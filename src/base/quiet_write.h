/* A write that cannot end the program. */
#ifndef HOIST_QUIET_WRITE_H
#define HOIST_QUIET_WRITE_H

#include <errno.h>
#include <signal.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* As writev, but a broken pipe or a file at its limit raises no signal. One that was pending before stays so.
 */
static inline ssize_t write_quietly(int file, const struct iovec *parts, int count)
{
    sigset_t fatal, callers, pending;

    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &callers);
    sigpending(&pending);

    const ssize_t written = TEMP_FAILURE_RETRY(writev(file, parts, count));
    const int cause = errno, raised = written >= 0     ? 0
                                      : cause == EPIPE ? SIGPIPE
                                      : cause == EFBIG ? SIGXFSZ
                                                       : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, raised);
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    errno = cause;
    return written;
}

#endif
