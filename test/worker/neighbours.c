/* Clients that die or are stopped in the middle of a call, beside others. These need the emulator. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "children.h"

static Shape victims_shape;
static int victims_step;

/* Its copy threads and its contexts are those of a call that has the card to itself. */
static bool solve_as_victim(void)
{
    Call call = new_call(victims_shape, GUARDED, 1), before = copy_call(&call);

    POKE(emulator->victim, getpid());
    inject(SIGNAL, victims_step);
    run(&call);
    return residual_of(&before, &call) <= tolerance(call.shape);
}

static pid_t start_victim(Routine routine, int signal, int step)
{
    const int n = record_of(routine)->fault_order;

    describe("signal %d at step %d of %s", signal, step, name_of(plain_shape(routine, DOUBLE)).text);
    inject(NO_FAULT, 0);
    POKE(emulator->signal, signal);
    victims_shape = sized(plain_shape(routine, DOUBLE), n + 3, n);
    victims_step = step;
    return start_child(solve_as_victim);
}

static void *survive(void *is_right)
{
    *(bool *)is_right = offloads();
    return NULL;
}

/* Once the victim has begun, the steps that are counted are the survivor's too. */
TEST(a_client_that_is_killed_at_any_step_harms_no_other)
{
    static const Routine routines[] = {GEQRF, SYTRF, SYGVD};
    const pid_t worker = own_worker();
    int killed = 0;

    for (int i = 0; i < COUNT(routines); i++)
        for (int step = 0, status = -1; status != 0; step++) {
            const pid_t victim = start_victim(routines[i], SIGKILL, step);
            bool is_right = false;
            pthread_t survivor;

            pthread_create(&survivor, NULL, survive, &is_right);
            waitpid(victim, &status, 0);
            inject(NO_FAULT, 0);
            pthread_join(survivor, NULL);
            EXPECT(is_right && (status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)));
            killed += status != 0;
        }
    EXPECT(killed > 100 && own_worker() == worker);
    EXPECT(SOON(!strstr(strstr(proc_file(worker, "maps"), "memfd:hoist") + 1, "memfd:hoist")));
}

/* Twice as many as can run at once. Each has its multiprocessors, and with several devices all of those. */
TEST(stopped_clients_hold_up_no_other_and_finish_when_they_go_on)
{
    pid_t victims[16];

    own_worker();
    for (int i = 0; i < COUNT(victims); i++) {
        victims[i] = start_victim(i % 2 ? GEQRF : SYTRD, SIGSTOP, i);
        EXPECT(has_stopped(victims[i]));
        inject(NO_FAULT, 0);
        EXPECT(offloads());
    }
    check_call(small_case(plain_shape(SYEVD, DOUBLE), 2));
    for (int i = 0; i < COUNT(victims); i++)
        kill(victims[i], SIGCONT);
    for (int i = 0; i < COUNT(victims); i++)
        EXPECT(succeeds(victims[i]));
}

static volatile sig_atomic_t was_forwarded;

static void call_in_handler(int signal)
{
    (void)signal;
    was_forwarded = is_right_with("route=cpu reason=in-handler"); // NOLINT(*-signal-handler): as at an exit
}

TEST(a_handler_that_interrupts_a_call_may_make_another)
{
    own_worker();
    signal(SIGUSR1, call_in_handler);
    POKE(emulator->victim, getpid());
    POKE(emulator->signal, SIGUSR1);
    inject(SIGNAL, 2);
    EXPECT(offloads() && was_forwarded);
    inject(NO_FAULT, 0);
}
