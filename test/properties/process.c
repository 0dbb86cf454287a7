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

#include "numeric/checks.h"

static int count_in(const char *text, const char *word)
{
    int count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

enum { THREADS = 16, CALLS = 3 };

static void *run_in_thread(void *calls)
{
    for (int i = 0; i < CALLS; i++)
        run((Call *)calls + i);
    return NULL;
}

/* They are large enough to overlap. */
TEST(calls_from_many_threads_give_the_bits_of_single_calls)
{
    Call calls[THREADS * CALLS], alone[THREADS * CALLS];
    pthread_t threads[THREADS];

    for (int i = 0; i < COUNT(calls); i++) {
        const int n = (sizes()->small ? 7 : 60) * (1 + i % 7);
        const Routine routine = (Routine)(i * ROUTINES / COUNT(calls));
        const Precision precision = (Precision)(i / 3 % PRECISIONS);

        calls[i] = start_case(
            sized(plain_shape(routine, exists_in(routine, precision) ? precision : DOUBLE), n + 3, n), 1);
        alone[i] = copy_call(&calls[i]);
        run_and_check(&alone[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, run_in_thread, &calls[i * CALLS]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    EXPECT(count_in(new_log_lines(), "route=gpu") == COUNT(calls));
    for (int i = 0; i < COUNT(calls); i++) {
        describe("%s", name_of(calls[i].shape).text);
        EXPECT(same_results(&alone[i], &calls[i]));
        release_call(&calls[i]);
        release_call(&alone[i]);
    }
}

TEST(a_forked_child_offloads)
{
    Call call = small_case(plain_shape(GEQRF, DOUBLE), 2), before = copy_call(&call);
    int status = -1;

    offload(&call);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        copy_arrays(&before, &call);
        run(&call);
        _exit(residual_of(&before, &call) <= tolerance(call.shape) ? 0 : 1);
    }
    waitpid(child, &status, 0);
    EXPECT(status == 0);
    EXPECT(last_call_logged("route=gpu"));
    release_call(&call);
    release_call(&before);
}

/* A child that has run no handlers of fork has only the CPU. */
TEST(eigensolvers_give_vectors_one_sign_on_both_routes)
{
    EACH_VARIANT(s, SYEV, SYEVD, SYEVR, SYEVX, SYGV, SYGVD, SYGVX, SYGST, STEDC)
        for (int n = 11; n <= 37 && wants_vectors(s); n += 26) {
            Call call = start_case(sized(s, 0, n), 5), forwarded = copy_call(&call);
            int status = -1;

            offload(&call);
            const pid_t child = _Fork();
            if (child == 0) {
                run(&forwarded);
                const Dense z = eigenvectors_of(&call);
                _exit(distance_in(z, eigenvectors_of(&forwarded), whole(z.m, z.n)) < 0.01 ? 0 : 1);
            }
            waitpid(child, &status, 0);
            EXPECT(status == 0 && last_call_logged("route=cpu reason=device-error"));
            release_call(&call);
            release_call(&forwarded);
        }
}

/* The program has only a LAPACK with 32-bit integers. The suite also runs this with every call forwarded. */
TEST(the_names_for_wide_integers_give_the_same_bits)
{
    EACH_ROUTINE(s) {
        Call narrow = start_case(sized(s, 14, 9), 6), wide = copy_call(&narrow);

        run(&narrow);
        const bool was_offloaded = last_call_logged("route=gpu");
        run_wide(&wide);
        EXPECT(last_call_logged(was_offloaded ? "route=gpu" : "route=cpu reason=forced"));
        EXPECT(same_results(&narrow, &wide));
        EXPECT(!takes(s, ARG_LIWORK) ||
               memcmp(view(&narrow, IWORK).data, view(&wide, IWORK).data, sizeof(int)) == 0);
        release_call(&narrow);
        release_call(&wide);
    }
}

TEST(traps_rounding_and_errno_are_left_alone)
{
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW;

    EACH_ROUTINE(s) {
        Call plain = small_case(s, 3);
        scale_input(&plain, extreme(s));
        Call trapping = copy_call(&plain);
        offload(&plain);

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
    for (Routine routine = 0; routine < ROUTINES; routine++)
        check_call(small_case(plain_shape(routine, DOUBLE), 4));
    setitimer(ITIMER_PROF, &never, NULL);
}
