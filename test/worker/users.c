/* Processes of another user, which only root can start. */
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "children.h"

enum { STRANGER = 65534 };

static struct sockaddr_un name;

static bool becomes_stranger(void)
{
    return setgroups(0, NULL) == 0 && setgid(STRANGER) == 0 && setuid(STRANGER) == 0;
}

/* That of the test's own worker, from the inodes of its sockets. */
static bool find_name(void)
{
    const pid_t worker = own_worker();

    for (int descriptor = 0; descriptor < 16; descriptor++) {
        char path[64], target[64] = "", pattern[96];

        snprintf(path, sizeof path, "/proc/%d/fd/%d", worker, descriptor);
        if (readlink(path, target, sizeof target - 1) < 0 || strncmp(target, "socket:[", 8) != 0)
            continue;
        snprintf(pattern, sizeof pattern, " %.*s @hoist-", (int)strcspn(target + 8, "]"), target + 8);
        const char *const line = strstr(proc_file(worker, "net/unix"), pattern);
        if (line) {
            const char *const text = strchr(line, '@') + 1;
            name = (struct sockaddr_un){.sun_family = AF_UNIX};
            memcpy(name.sun_path + 1, text, strcspn(text, "@\n"));
            return true;
        }
    }
    return false;
}

/* -1 if there is no connection. */
static ssize_t greetings_length(void)
{
    char greeting[64];
    const int end = socket(AF_UNIX, SOCK_SEQPACKET, 0);

    return end >= 0 && connect(end, (struct sockaddr *)&name, sizeof name) == 0
               ? recv(end, greeting, sizeof greeting, 0)
               : -1;
}

static bool is_greeted(void)
{
    return greetings_length() > 0;
}

static bool is_refused(void)
{
    return becomes_stranger() && greetings_length() == 0;
}

static bool is_root(void)
{
    if (geteuid() != 0)
        skip("only root can be another user");
    return geteuid() == 0;
}

TEST(the_worker_refuses_a_program_of_another_user)
{
    if (!is_root())
        return;
    EXPECT(find_name() && succeeds(start_child(is_greeted)) && succeeds(start_child(is_refused)));
    EXPECT(offloads());
}

static int backlog; /* negative if it does not even listen */

/* A program that believed it would wait for its greeting. */
static bool takes_the_name(void)
{
    const int listener = becomes_stranger() ? socket(AF_UNIX, SOCK_SEQPACKET, 0) : -1;

    if (listener < 0 || bind(listener, (struct sockaddr *)&name, sizeof name) != 0 ||
        (backlog >= 0 && listen(listener, backlog) != 0))
        return false;
    const int filler = backlog == 0 ? socket(AF_UNIX, SOCK_SEQPACKET, 0) : -1;
    if (filler >= 0 && connect(filler, (struct sockaddr *)&name, sizeof name) != 0)
        return false;
    return raise(SIGSTOP) == 0;
}

TEST(a_program_refuses_a_worker_of_another_user_and_starts_its_own)
{
    if (!is_root())
        return;
    EXPECT(find_name());
    for (backlog = 1; backlog >= -1; backlog--) {
        describe("a backlog of %d", backlog);
        end_worker();
        const pid_t stranger = start_child(takes_the_name);
        EXPECT(has_stopped(stranger) && succeeds(start_child(offloads)));
        kill_child(stranger);
    }
    end_worker();
}

/* The tests' files may be out of the stranger's reach, and then no worker starts. */
static bool leaves_roots_worker(void)
{
    return offloads() && becomes_stranger() && is_right_with("") && raise(SIGSTOP) == 0;
}

TEST(a_program_that_changes_its_user_leaves_its_worker)
{
    pid_t worker = 0;

    if (!is_root())
        return;
    end_worker();
    const pid_t child = start_child(leaves_roots_worker);
    EXPECT(has_stopped(child));
    EXPECT(SOON(count_workers(&worker) == 0 || !strstr(proc_file(worker, "status"), "Uid:\t0")));
    kill_child(child);
    EXPECT(SOON(count_workers(NULL) == 0));
}
