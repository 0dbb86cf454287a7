/* Sorting in gees. */
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inputs.h"
#include "numeric/checks.h"
#include "schur.h"

#define EACH_SORTING(shape)                                                                                  \
    EACH_VARIANT(shape, GEES)                                                                                \
        if ((shape).sort == 'S')

static struct {
    Precision precision;
    Selector *wrapped;
    pthread_t caller;
    int calls, strangers;
} watched;

static int64_t select_watched(const void *re, const void *im)
{
    watched.calls++;
    watched.strangers += !pthread_equal(pthread_self(), watched.caller);
    return watched.wrapped(re, im);
}

static void watch(Call *call, Selector *selector)
{
    watched.precision = call->shape.precision;
    watched.wrapped = selector;
    watched.caller = pthread_self();
    watched.calls = watched.strangers = 0;
    call->selector = select_watched;
}

TEST(gees_moves_the_selected_eigenvalue_to_the_front)
{
    EACH_SORTING(s)
    {
        Call call = start_case(sized(s, 2, 2), 1);
        const Dense a = view(&call, A);

        for (int i = 0; i < 4; i++)
            set(a, i % 2, i / 2, (double[]){1, 0, 1, -1}[i]);
        run_and_check(&call);
        EXPECT(call.info == 0 && call.found == 1 && get(a, 0, 0) == -1 && get(a, 1, 1) == 1);
        release_call(&call);
    }
}

static void *run_watched(void *argument)
{
    Call *const call = argument;

    watch(call, call->selector);
    run(call);
    return NULL;
}

static bool has_forwarded_work(const char *lines)
{
    for (; (lines = strstr(lines, "route=cpu")); lines++)
        if (strstr(lines, "route=cpu reason=query") != lines)
            return true;
    return false;
}

TEST(gees_calls_select_on_the_callers_thread_and_only_to_sort)
{
    EACH_VARIANT(s, GEES) {
        Call call = start_case(sized(s, 9, 9), 2), before = copy_call(&call);
        pthread_t thread;

        new_log_lines();
        pthread_create(&thread, NULL, run_watched, &call);
        pthread_join(thread, NULL);
        const char *const lines = new_log_lines();
        EXPECT(strstr(lines, "route=gpu") && !has_forwarded_work(lines));
        EXPECT(!strstr(lines, "trsen ") == (s.sort == 'N'));
        EXPECT(watched.strangers == 0 &&
               (s.sort == 'S' ? watched.calls >= call.shape.n : watched.calls == 0));
        expect_right(&before, &call);
        release_call(&call);
        release_call(&before);
    }
}

static double real_at(const void *place)
{
    return watched.precision == SINGLE ? *(const float *)place : *(const double *)place;
}

static int64_t is_below_the_axis(const void *re, const void *im)
{
    (void)re;
    return real_at(im) < 0;
}

TEST(gees_takes_a_pair_if_either_eigenvalue_is_selected)
{
    skip_if_precisions_lack("sd");
    EACH_SORTING(s)
    if (!is_complex(s.precision)) {
        Call call = start_case(sized(s, 15, 15), 3), before = copy_call(&call);

        watch(&call, is_below_the_axis);
        offload(&call);
        EXPECT(call.info == 0 && call.found > 0 && call.found < call.shape.n);
        for (int j = 0; j < call.shape.n; j++)
            EXPECT((cimag(eigenvalue_at(&call, j)) != 0) == (j < call.found));
        EXPECT_AT_MOST(schur_error(&before, &call), tolerance(call.shape));
        release_call(&call);
        release_call(&before);
    }
}

TEST(gees_may_select_all_or_none)
{
    EACH_SORTING(s)
    for (int all = 0; all < 2; all++) {
        Call call = start_case(sized(s, 6, 6), 4);

        for (int j = 0; j < call.shape.n; j++)
            set(view(&call, A), j, j, get(view(&call, A), j, j) + (all ? -10 : 10));
        run_and_check(&call);
        EXPECT(call.info == 0 && call.found == all * call.shape.n);
        release_call(&call);
    }
}

static struct {
    Selector *wrapped;
    pid_t child;
    int status;
} forking;

/* A child that has run no handlers of fork has only the CPU. */
static int64_t select_in_child(const void *re, const void *im)
{
    if (forking.child < 0) {
        forking.child = _Fork();
        if (forking.child > 0)
            waitpid(forking.child, &forking.status, 0);
    }
    return forking.wrapped(re, im);
}

TEST(gees_sorts_huge_and_tiny_matrices_where_its_trsen_is_forwarded)
{
    EACH_SORTING(s)
    for (int is_tiny = 0; is_tiny < 2; is_tiny++) {
        Call call = start_case(sized(s, 12, 12), 5);

        make_input(view(&call, A), is_tiny ? NEAR_UNDERFLOW : NEAR_OVERFLOW);
        Call before = copy_call(&call);
        forking.wrapped = call.selector;
        forking.child = forking.status = -1;
        call.selector = select_in_child;
        new_log_lines();
        run(&call);
        if (forking.child == 0)
            _exit(call.info == 0 && residual_of(&before, &call) <= tolerance(call.shape) ? 0 : 1);
        EXPECT(forking.status == 0 && strstr(new_log_lines(), "compq=V route=cpu reason=device-error"));
        release_call(&call);
        release_call(&before);
    }
}
