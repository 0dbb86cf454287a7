#include "last_thread.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/own_threads.h"
#include "small_files.h"

enum { PERIOD_MICROSECONDS = 500000, STATUS_BYTES = 8192 };

static bool is_own(const char *name)
{
    static const char *const names[] = {"hoist-copy\n", "hoist-link\n", "hoist-loader\n", "hoist-numpy\n",
                                        "hoist-watch\n"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* The main thread counts as own once it has ended. */
static long count_own_threads(void)
{
    DIR *const tasks = opendir("/proc/self/task");
    long count = 0;

    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char name[32];
        count += strtol(task->d_name, NULL, 10) == getpid() ||
                 (read_text(name, sizeof name, "/proc/self/task/%s/comm", task->d_name) && is_own(name));
    }
    if (tasks)
        closedir(tasks);
    return count;
}

/* The link goes with the main thread, and reading it takes none of the program's descriptors. A listing can
 * miss threads that come and go, so the kernel's count decides. */
static bool program_has_ended(void)
{
    char status[STATUS_BYTES];

    if (readlink("/proc/self/exe", status, 1) > 0)
        return false;
    const long own = count_own_threads();
    if (!read_text(status, sizeof status, "/proc/self/status"))
        return false;
    const char *const threads = strstr(status, "\nThreads:");
    return strstr(status, "\nState:\tZ") && threads &&
           strtol(threads + strlen("\nThreads:"), NULL, 10) <= own;
}

static void *watch(void *unused)
{
    (void)unused;
    while (!program_has_ended())
        usleep(PERIOD_MICROSECONDS);
    exit(EXIT_SUCCESS);
}

bool watch_for_last_thread(void)
{
    static _Atomic pid_t watched; /* a forked child needs its own */

    if (atomic_exchange(&watched, getpid()) == getpid() || start_thread("hoist-watch", watch, NULL))
        return true;
    watched = 0;
    return false;
}
