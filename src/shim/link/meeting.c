/* ThreadSanitizer takes a descriptor's number to mean the same on all threads, so these are system calls. */
#include "meeting.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "shim/process/config.h"

enum { NO_SOCKET = -1 };

typedef struct {
    const char *path;
    const Meeting *meeting;
    Greeting *greeting;
    int socket, memory;
} Visit;

static void close_own(int *descriptor)
{
    if (*descriptor >= 0)
        syscall(SYS_close, *descriptor);
    *descriptor = NO_SOCKET;
}

static void note_trouble(Greeting *greeting, const char *what, const char *path, int error)
{
    greeting->reception = CANNOT_SERVE;
    snprintf(greeting->trouble, sizeof greeting->trouble, "%.400s %s%s%s", path, what, error ? ": " : "",
             error ? strerrordesc_np(error) : "");
}

/* False if the worker has ended first. */
static bool receive_greeting(Visit *v)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){v->greeting, sizeof *v->greeting},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const long length = TEMP_FAILURE_RETRY(syscall(SYS_recvmsg, v->socket, &message, 0));

    if (length > 0 && CMSG_FIRSTHDR(&message))
        memcpy(&v->memory, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof v->memory);
    return length == sizeof *v->greeting;
}

typedef enum { NOBODY, OWN_USER, STRANGER } Listener;

/* Any user can take a name, and can fill its queue so that a connection would wait for ever. */
static Listener call_name(Visit *v, const Charter *charter)
{
    struct ucred peer;

    v->socket = (int)syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0);
    if (syscall(SYS_connect, v->socket, &charter->name, sizeof charter->name) != 0)
        return errno == ECONNREFUSED ? NOBODY : STRANGER;
    syscall(SYS_fcntl, v->socket, F_SETFL, 0);
    return getsockopt(v->socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
                   peer.uid == geteuid()
               ? OWN_USER
               : STRANGER;
}

static void start_worker(Visit *v, const Charter *charter, Spawn *s)
{
    int ends[2];

    if (syscall(SYS_socketpair, AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) {
        note_trouble(v->greeting, "can get no socket", v->path, errno);
        return;
    }
    v->socket = ends[0];
    syscall(SYS_sendto, v->socket, charter, sizeof *charter, MSG_NOSIGNAL, NULL, 0);
    s->path = v->path;
    s->environment = v->meeting->surroundings.environment;
    s->is_under_tool = v->meeting->surroundings.is_under_tool;
    s->socket = ends[1];
    spawn(s);
    close_own(&ends[1]);
    if (!receive_greeting(v))
        note_trouble(v->greeting, s->error ? "cannot be started" : "has ended at its start", v->path,
                     s->error);
    if (!s->stays || v->greeting->reception == NAME_IS_TAKEN)
        end_spawn(s);
}

/* The worker that has the name may be ending, and several programs may start its successor at once. If the
 * name stays out of reach, the process has a worker to itself. */
static void visit(Visit *v, int64_t turn, Spawn *s)
{
    enum { TRIES = 8 };
    Charter charter = charter_for(v->path, &v->meeting->surroundings, turn);

    charter.warms_up = v->meeting->is_early;
    for (int i = 1;; i++) {
        const Listener listener = charter.name.sun_family ? call_name(v, &charter) : NOBODY;

        if (listener == OWN_USER && receive_greeting(v))
            return;
        close_own(&v->socket);
        if (listener == STRANGER || i == TRIES)
            charter.name.sun_family = AF_UNSPEC;
        start_worker(v, &charter, s);
        if (v->greeting->reception != NAME_IS_TAKEN)
            return;
        close_own(&v->socket);
        usleep((useconds_t)(100 << i));
    }
}

static Board *map_board(const Visit *v)
{
    const size_t bytes = shared_bytes(v->greeting->layout);
    void *const memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, v->memory, 0);

    if (memory == MAP_FAILED) {
        note_trouble(v->greeting, "has shared memory that cannot be mapped", v->path, errno);
        return NULL;
    }
    madvise(memory, bytes, MADV_DONTFORK);
    madvise(memory, bytes, MADV_DONTDUMP);
    return memory;
}

/* Only a worker can count the cards, so a rank asks that of the first which one is its own. */
void meet_worker(const char *directory, Meeting *meeting, Greeting *greeting)
{
    char path[PATH_MAX + sizeof WORKER_FILE];
    Visit v = {path, meeting, greeting, NO_SOCKET, NO_SOCKET};

    snprintf(path, sizeof path, "%s/" WORKER_FILE, directory);
    if (meeting->surroundings.environment)
        visit(&v, 0, &meeting->spawns[0]);
    else
        note_trouble(greeting, "cannot be started", path, ENOMEM);
    if (greeting->reception == WELCOME && config()->rank.on_node % greeting->turns > 0) {
        int first = v.socket;

        close_own(&v.memory);
        v.socket = NO_SOCKET;
        visit(&v, config()->rank.on_node % greeting->turns, &meeting->spawns[1]);
        close_own(&first);
    }
    meeting->socket = v.socket;
    meeting->board = greeting->reception == WELCOME ? map_board(&v) : NULL;
    if (v.socket > 0)
        syscall(SYS_close_range, 0, v.socket - 1, 0);
    syscall(SYS_close_range, v.socket + 1, ~0U, 0);
}

bool has_hung_up(const Meeting *meeting, bool waits)
{
    char byte;
    const long length = TEMP_FAILURE_RETRY(
        syscall(SYS_recvfrom, meeting->socket, &byte, 1, waits ? 0 : MSG_DONTWAIT, NULL, NULL));

    return length == 0 || (length < 0 && errno != EAGAIN);
}

void leave_worker(Meeting *meeting, Layout layout)
{
    if (meeting->board)
        munmap(meeting->board, shared_bytes(layout));
    close_own(&meeting->socket);
}

void end_meeting(Meeting *meeting)
{
    end_spawn(&meeting->spawns[0]);
    end_spawn(&meeting->spawns[1]);
}
