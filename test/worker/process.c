/* What a program can tell of its worker, and what becomes of that. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "children.h"
#include "support/batch_call.h"

TEST(the_program_maps_nothing_of_cuda_or_of_the_module)
{
    own_worker();
    const char *const maps = proc_file(getpid(), "maps");
    EXPECT(strstr(maps, "libhoist.so") && strstr(maps, "[stack]"));
    EXPECT(!strstr(maps, "libhoist-") && !strstr(maps, "/libcu") && !strstr(maps, "nvidia"));
}

static bool shares_the_worker(void)
{
    return !is_linked() && offloads() && count_workers(NULL) == 1;
}

TEST(a_forked_child_shares_the_worker_and_not_the_slots)
{
    own_worker();
    EXPECT(succeeds(start_child(shares_the_worker)));
}

static int gate[2];

/* They share the log, so their parent reads it. */
static bool solves_with_the_others(void)
{
    Call call = small_case(plain_shape(SYTRF, DOUBLE), 1), before = copy_call(&call);
    char byte;

    close(gate[1]);
    if (read(gate[0], &byte, 1) == 0)
        run(&call);
    return residual_of(&before, &call) <= tolerance(call.shape) && raise(SIGSTOP) == 0;
}

TEST(programs_that_start_at_once_share_one_worker_which_ends_when_they_are_killed)
{
    pid_t children[12];
    int offloaded = 0;

    end_worker();
    new_log_lines();
    EXPECT(pipe(gate) == 0);
    for (int i = 0; i < COUNT(children); i++)
        children[i] = start_child(solves_with_the_others);
    close(gate[1]);
    close(gate[0]);
    for (int i = 0; i < COUNT(children); i++)
        EXPECT(has_stopped(children[i]));
    for (const char *line = new_log_lines(); (line = strstr(line, "route=gpu")); line++)
        offloaded++;
    EXPECT(offloaded == COUNT(children));
    for (int i = 0; i < COUNT(children); i++) {
        EXPECT(SOON(count_workers(NULL) == 1));
        kill_child(children[i]);
    }
    EXPECT(SOON(count_workers(NULL) == 0));
}

static bool offloads_and_becomes_another(void)
{
    return offloads() && execl("/bin/sh", "sh", "-c", "kill -STOP $$", NULL) == 0;
}

TEST(the_worker_ends_when_its_program_calls_exec)
{
    end_worker();
    const pid_t child = start_child(offloads_and_becomes_another);
    EXPECT(has_stopped(child) && SOON(count_workers(NULL) == 0));
    kill_child(child);
}

static volatile sig_atomic_t signals;

static void count_signal(int signal)
{
    (void)signal;
    signals++;
}

static bool has_no_child(void)
{
    return waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD;
}

static bool sees_no_child(void)
{
    signal(SIGCHLD, count_signal);
    const bool is_hidden = offloads() && has_no_child();
    end_worker();
    return is_hidden && offloads() && has_no_child() && signals == 0;
}

static bool adopts_orphans_and_sees_no_child(void)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && sees_no_child();
}

TEST(neither_wait_nor_sigchld_tells_of_the_worker)
{
    end_worker();
    EXPECT(succeeds(start_child(sees_no_child)));
    EXPECT(SOON(count_workers(NULL) == 0));
    EXPECT(succeeds(start_child(adopts_orphans_and_sees_no_child)));
    EXPECT(SOON(count_workers(NULL) == 0));
}

static bool has_the_worker_for_a_child(void)
{
    int ends[2];
    char byte;
    pid_t worker = 0;

    setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1);
    return pipe2(ends, O_NONBLOCK) == 0 && offloads() && count_workers(&worker) == 1 &&
           waitpid(worker, NULL, WNOHANG) == 0 && close(ends[1]) == 0 && read(ends[0], &byte, 1) == 0;
}

TEST(under_nvidias_tools_the_worker_is_a_child_and_no_pipe_stays_open)
{
    end_worker();
    EXPECT(succeeds(start_child(has_the_worker_for_a_child)) && SOON(count_workers(NULL) == 0));
}

/* So a pipeline ends when its program does, although the worker has other clients. */
TEST(the_worker_holds_no_descriptor_and_no_directory_of_the_programs)
{
    int ends[2];
    char byte, path[64], directory[2];

    end_worker();
    EXPECT(pipe2(ends, O_NONBLOCK) == 0);
    const int output = dup(STDOUT_FILENO);
    if (output < 0)
        abort();
    dup2(ends[1], STDOUT_FILENO);
    const bool was_offloaded = offloads();
    dup2(output, STDOUT_FILENO);
    close(output);
    close(ends[1]);
    EXPECT(was_offloaded && read(ends[0], &byte, 1) == 0);
    close(ends[0]);
    snprintf(path, sizeof path, "/proc/%d/cwd", own_worker());
    EXPECT(readlink(path, directory, sizeof directory) == 1);
}

/* The first few are the test's own. The log goes with the others, so the bits show the route. */
static bool reuses_descriptors(void)
{
    enum { FIRST = 5, END = 64 };
    Call first = small_case(plain_shape(GEQRF, DOUBLE), 1), second = copy_call(&first);
    struct stat facts;

    run(&first);
    bool is_right = last_call_logged("route=gpu") && close_range(FIRST, ~0U, 0) == 0;
    for (int file = FIRST; file < END; file++)
        is_right &= memfd_create("data", 0) == file;
    run(&second);
    for (int file = FIRST; file < END; file++)
        is_right &= fstat(file, &facts) == 0 && facts.st_size == 0;
    return is_right && same_results(&first, &second);
}

TEST(a_program_may_close_and_reuse_every_descriptor)
{
    end_worker();
    EXPECT(succeeds(start_child(reuses_descriptors)));
}

TEST(the_worker_outlasts_the_signals_of_a_terminal_and_of_a_scheduler)
{
    static const int sent[] = {SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE};
    const pid_t worker = own_worker();

    EXPECT(getsid(worker) == worker);
    for (int i = 0; i < COUNT(sent); i++)
        kill(worker, sent[i]);
    EXPECT(own_worker() == worker);
}

TEST(the_worker_has_its_own_cpus_and_only_the_environment_that_it_needs)
{
    static const char script[] = "exec taskset -c \"$0\" \"$1\" the_worker_has_its_own";
    char cpu[16], program[64];
    cpu_set_t workers;

    if (!getenv("SECRET")) {
        end_worker();
        snprintf(cpu, sizeof cpu, "%d", sched_getcpu());
        snprintf(program, sizeof program, "/proc/%d/exe", getpid());
        const pid_t child = fork();
        if (child == 0 && freopen("/dev/null", "w", stdout))
            execlp("env", "env", "SECRET=1", "NVIDIA_TF32_OVERRIDE=1", "CUBLAS_EMULATE_DOUBLE_PRECISION=1",
                   "CUDA_CACHE_DISABLE=1", "sh", "-c", script, cpu, program, NULL);
        EXPECT(succeeds(child) && SOON(count_workers(NULL) == 0));
        return;
    }
    const pid_t worker = own_worker();
    const char *const environment = proc_file(worker, "environ");
    EXPECT(strstr(environment, "CUDA_CACHE_DISABLE=1") && strstr(environment, "LD_LIBRARY_PATH="));
    EXPECT(!strstr(environment, "SECRET") && !strstr(environment, "TF32") &&
           !strstr(environment, "CUBLAS_EMULATE") && !strstr(environment, "LD_PRELOAD"));
    EXPECT(sched_getaffinity(worker, sizeof workers, &workers) == 0);
    EXPECT(CPU_COUNT(&workers) > 1 || sysconf(_SC_NPROCESSORS_ONLN) == 1);
}

TEST(cards_that_the_program_chooses_late_hold_for_its_later_calls)
{
    const pid_t first = own_worker();
    pid_t second = first;

    setenv("CUDA_VISIBLE_DEVICES", "0,63", 1);
    EXPECT(offloads() && SOON(count_workers(&second) == 1) && second != first);
    EXPECT(strstr(proc_file(second, "environ"), "CUDA_VISIBLE_DEVICES=0,63"));
    if (!PEEK(emulator->worker)) {
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
        EXPECT(is_right_with("route=cpu reason=no-gpu") && SOON(count_workers(NULL) == 0));
    }
    unsetenv("CUDA_VISIBLE_DEVICES");
    EXPECT(offloads() && SOON(count_workers(NULL) == 1));
}

static bool is_forwarded_without_exec(void)
{
    struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 0, 1),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    bool is_right =
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(filter), filter}) == 0;

    signal(SIGCHLD, count_signal);
    for (int i = 0; i < 20; i++)
        is_right &= is_right_with("route=cpu reason=device-error");
    return is_right && !is_linked() && has_no_child() && signals == 0;
}

TEST(where_no_process_can_be_started_calls_are_forwarded)
{
    end_worker();
    EXPECT(succeeds(start_child(is_forwarded_without_exec)));
}

/* A batch makes one attempt at a link, so the calls after it are out of step with those that are skipped. */
static bool verifies_after_a_failed_start(void)
{
    double a = 2, tau = 1;
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max});
    hoist_geqrf_batch(&(hoist_batch){HOIST_DOUBLE, .count = 1}, 1, 1, (hoist_array){&a, 1, .ld = 1},
                      (hoist_array){&tau, .stride = 1});
    setrlimit(RLIMIT_NOFILE, &files);
    return tau == 0 && !is_linked() && is_right_with("reason=device-error") && is_right_with("verify=passed");
}

TEST(no_call_goes_unverified_after_a_failed_start)
{
    if (!getenv("HOIST_VERIFY")) {
        skip("HOIST_VERIFY is not set");
        return;
    }
    own_worker();
    EXPECT(succeeds(start_child(verifies_after_a_failed_start)));
}

static bool runs_no_handler_and_is_forwarded(void)
{
    own_worker();
    const pid_t child = _Fork();
    if (child == 0)
        _exit(!is_right_with("route=cpu reason=device-error"));
    return succeeds(child);
}

TEST(a_child_of_a_fork_without_handlers_gets_its_answer)
{
    EXPECT(succeeds(start_child(runs_no_handler_and_is_forwarded)));
}
