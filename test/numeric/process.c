/* An offload leaves the process as it found it. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "calls.h"
#include "support/routes.h"

static int count_in(const char *text, const char *word)
{
    int count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void *run_in_thread(void *call)
{
    run(call);
    return NULL;
}

TEST(calls_from_many_threads_are_all_right)
{
    Call calls[VARIANTS], before[VARIANTS];
    pthread_t threads[VARIANTS];

    for (int i = 0; i < VARIANTS; i++) {
        calls[i] = variant(i, 1);
        before[i] = copy_call(&calls[i]);
    }
    new_log_lines();
    for (int i = 0; i < VARIANTS; i++)
        pthread_create(&threads[i], NULL, run_in_thread, &calls[i]);
    for (int i = 0; i < VARIANTS; i++) {
        pthread_join(threads[i], NULL);
        describe_call(&calls[i], 1);
        expect_right(&before[i], &calls[i]);
        release_call(&calls[i]);
        release_call(&before[i]);
    }
    EXPECT(count_in(new_log_lines(), "route=gpu") == VARIANTS);
}

TEST(a_forked_child_forwards)
{
    Call call = variant(0, 2), in_child = copy_call(&call);
    int status = -1;

    run_and_check(&call);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        run(&in_child);
        _exit(in_child.info == 0 && relative_distance(in_child.a, call.a) < 1e-10 ? 0 : 1);
    }
    waitpid(child, &status, 0);
    EXPECT(status == 0);
    EXPECT(last_call_logged("route=cpu reason=forked"));
    release_call(&call);
    release_call(&in_child);
}

TEST(traps_rounding_and_errno_are_left_alone)
{
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW;

    for (int number = 0; number < VARIANTS; number++) {
        Call plain = variant(number, 3);
        multiply_by(plain.a, 1e250);
        Call trapping = copy_call(&plain);
        run_and_check(&plain);

        feclearexcept(FE_ALL_EXCEPT);
        const bool can_trap = feenableexcept(traps) != -1;
        fesetround(FE_UPWARD);
        errno = EDOM;
        run(&trapping);
        const bool unchanged =
            errno == EDOM && fegetround() == FE_UPWARD && (!can_trap || fegetexcept() == traps);
        fesetenv(FE_DFL_ENV);

        EXPECT(unchanged && last_call_logged("route=gpu"));
        EXPECT(same_results(&plain, &trapping));
        release_call(&plain);
        release_call(&trapping);
    }
}

static void ignore(int signal)
{
    (void)signal;
}

TEST(a_profilers_signals_do_no_harm)
{
    const struct itimerval often = {{0, 200}, {0, 200}}, never = {{0, 0}, {0, 0}};

    sigaction(SIGPROF, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_PROF, &often, NULL);
    for (int number = 0; number < VARIANTS; number += 3) {
        Call call = variant(number, 4);
        run_and_check(&call);
        release_call(&call);
    }
    setitimer(ITIMER_PROF, &never, NULL);
}
