/* Starts a worker that is no child of the program's, as far as wait and SIGCHLD can tell. */
#ifndef HOIST_SPAWN_H
#define HOIST_SPAWN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

enum { SPAWN_STACK_BYTES = 32 << 10 };

/* It stays in place from the first function to the second. */
typedef struct {
    const char *path;
    char *const *environment;
    int socket;
    bool is_under_tool;
    pid_t child;      /* the go-between, the worker itself, or 0 */
    bool stays;       /* until the worker ends */
    atomic_int error; /* it is set before the socket closes */
    _Alignas(16) char stacks[2][SPAWN_STACK_BYTES];
} Spawn;

/* For a thread with a table of descriptors of its own. The worker gets the socket, and no other. */
void spawn(Spawn *s);

/* Collects the child, if there is one. */
void end_spawn(Spawn *s);

#endif
