/* fork would run the program's handlers and stop OpenBLAS's threads, and a child that has called exec always
 * sends SIGCHLD. So a go-between, which shares the program's memory and sends no signal, starts the worker
 * and leaves it an orphan. A program that adopts orphans would get it back, and there the go-between stays.
 *
 * Both run on the starting thread's own errno, so they make only plain system calls. */
#include "spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h> // NOLINT(readability-duplicate-include): this one is libc's
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "contract/greeting.h"

/* Sanitizers take the usual name for a fork. */
int clone_process(int (*run)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))

UNSANITIZED static int become_worker(void *argument)
{
    Spawn *const s = argument;
    const char *const arguments[] = {s->path, NULL};

    if (s->socket != STARTERS_SOCKET)
        syscall(SYS_dup3, s->socket, STARTERS_SOCKET, 0);
    syscall(SYS_close_range, 0, STARTERS_SOCKET - 1, 0);
    syscall(SYS_close_range, STARTERS_SOCKET + 1, ~0U, 0);
    syscall(SYS_execve, s->path, arguments, s->environment);
    s->error = errno;
    return 1;
}

UNSANITIZED static int go_between(void *argument)
{
    Spawn *const s = argument;
    const bool stays = s->stays;

    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    const int worker =
        clone_process(become_worker, s->stacks[1] + SPAWN_STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD, s);
    if (worker < 0)
        s->error = errno;
    syscall(SYS_close_range, 0, ~0U, 0);
    if (worker > 0 && (stays || s->error))
        syscall(SYS_wait4, worker, NULL, 0, NULL);
    return 0;
}

/* NVIDIA's tools follow only a child that libc starts, so it is one that the program can see. */
static void spawn_openly(Spawn *s)
{
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, s->socket, STARTERS_SOCKET);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STARTERS_SOCKET + 1);
    s->stays = true;
    s->error =
        posix_spawn(&s->child, s->path, &actions, NULL, (char *[]){(char *)s->path, NULL}, s->environment);
    posix_spawn_file_actions_destroy(&actions);
}

static void spawn_unseen(Spawn *s)
{
    int is_subreaper = 0;

    prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
    s->stays = is_subreaper || getpid() == 1;
    s->error = 0;
    /* Valgrind stops a program that shares its memory with another process, except by vfork. */
    s->child = clone_process(go_between, s->stacks[0] + SPAWN_STACK_BYTES,
                             s->stays ? CLONE_VM : CLONE_VM | CLONE_VFORK, s);
    if (s->child < 0) {
        s->error = errno;
        s->child = 0;
    }
}

void spawn(Spawn *s)
{
    (s->is_under_tool ? spawn_openly : spawn_unseen)(s);
}

void end_spawn(Spawn *s)
{
    if (s->child)
        TEMP_FAILURE_RETRY(syscall(SYS_wait4, s->child, NULL, __WALL, NULL));
    s->child = 0;
}
