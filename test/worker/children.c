#include "children.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_right_with(const char *text)
{
    Call call = small_case(plain_shape(SYTRF, DOUBLE), 1), before = copy_call(&call);

    run(&call);
    const bool is_right = last_call_logged(text) && residual_of(&before, &call) <= tolerance(call.shape);
    release_call(&call);
    release_call(&before);
    return is_right;
}

bool offloads(void)
{
    return is_right_with("route=gpu");
}

pid_t start_child(bool (*work)(void))
{
    const pid_t child = fork();

    if (child == 0) {
        alarm(60);
        _exit(work() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return child;
}

bool succeeds(pid_t child)
{
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool has_stopped(pid_t child)
{
    int status = 0;
    return child > 0 && waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status);
}

void kill_child(pid_t child)
{
    if (child > 0 && kill(child, SIGKILL) == 0)
        waitpid(child, NULL, 0);
}
