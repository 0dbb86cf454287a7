/* Usage: host-program CASE N. Things that programs do around a call of order N. Each works without hoist. */
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/residual.h"
#include "support/routes.h"

static Call call, before;

static bool solve(void)
{
    copy_arrays(&before, &call);
    run(&call);
    return residual_of(&before, &call) <= tolerance(call.shape);
}

static void *solve_in_thread(void *unused)
{
    return solve() ? &call : unused;
}

static bool has_vectors_of(const Call *other)
{
    return distance_in(view(&call, A), view(other, A), whole(call.shape.n, call.shape.n)) < 1e-8;
}

/* Until the start has been earned. */
static bool repeat(void)
{
    watch_routes();
    bool same = solve() && last_call_logged("route=cpu reason=startup");
    Call first = copy_call(&call);

    for (int i = 0; i < 1000 && same && !last_call_logged("route=gpu"); i++)
        same = solve() && has_vectors_of(&first) && i < 999;
    release_call(&first);
    return same;
}

/* Whether one has that line for its name and, unless they are NULL, just those CPUs. */
static bool has_thread(const char *line, const cpu_set_t *cpus)
{
    glob_t threads = {0};
    bool found = false;

    glob("/proc/self/task/*/comm", 0, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char name[32] = "";
        cpu_set_t own;
        const int file = open(threads.gl_pathv[i], O_RDONLY);
        const pid_t thread = (pid_t)strtol(threads.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);

        if (file < 0)
            continue;
        found |= read(file, name, sizeof name - 1) > 0 && strcmp(name, line) == 0 &&
                 (!cpus || (sched_getaffinity(thread, sizeof own, &own) == 0 && CPU_EQUAL(&own, cpus)));
        close(file);
    }
    globfree(&threads);
    return found;
}

static bool solve_until_offloaded(void)
{
    for (int i = 0; i < 1000 && solve(); i++)
        if (last_call_logged("route=gpu"))
            return true;
    return false;
}

/* While CUDA starts beside it, the program takes its environment away and forks. */
static bool go_on_during_start(void)
{
    char **const environment = environ;
    int status = -1;

    watch_routes();
    if (!solve() || has_thread("hoist-link\n", NULL))
        return false;
    for (bool is_starting = false; !is_starting;) {
        copy_arrays(&before, &call);
        run(&call);
        environ = MAP_FAILED;
        usleep(2000);
        is_starting = has_thread("hoist-link\n", NULL);
        environ = environment;
        if (!last_call_logged("route=cpu reason=startup"))
            return false;
    }
    if (fork() == 0)
        _exit(!solve_until_offloaded());
    return wait(&status) > 0 && status == 0 && solve_until_offloaded();
}

static bool keep_lapacks_signs(void)
{
    Dl_info lapack;

    dladdr(dlsym(RTLD_DEFAULT, "dgeqr2_"), &lapack);
    const bool is_right = solve();
    run_in(dlopen(lapack.dli_fname, RTLD_LAZY | RTLD_NOLOAD), &before);
    return is_right && has_vectors_of(&before);
}

static sigjmp_buf back;
static _Thread_local bool is_jumper;

static void jump(int signal)
{
    static const char astray[] = "the alarm went to another thread\n";

    if (!is_jumper)
        _exit(write(STDERR_FILENO, astray, sizeof astray - 1) < 0 ? 2 : EXIT_FAILURE);
    siglongjmp(back, signal);
}

static void *stand_by(void *started)
{
    sem_post(started);
    for (;;)
        pause();
    return NULL;
}

/* A thread that is still starting takes any signal that is pending for the process. */
static bool start_standing_by(void)
{
    static sem_t started;
    pthread_t thread;

    return sem_init(&started, 0, 0) == 0 && pthread_create(&thread, NULL, stand_by, &started) == 0 &&
           sem_wait(&started) == 0;
}

static bool is_left_alone(void)
{
    char *const a = call.arrays[A].stored.data;
    const size_t bytes = stored_bytes(&call.arrays[A]);

    memset(a, 0, bytes);
    usleep(100000);
    return a[0] == 0 && memcmp(a, a + 1, bytes - 1) == 0;
}

/* A thread that takes signals stands by, as OpenBLAS's do. The alarm must not go to it. */
static bool time_out(void)
{
    static volatile bool is_right;
    static volatile useconds_t limit;
    pthread_t other;
    void *result = NULL;

    is_jumper = true;
    is_right = solve() && start_standing_by();
    signal(SIGALRM, jump);
    for (limit = 1000; limit < 200000 && is_right; limit *= 2) {
        if (!sigsetjmp(back, true))
            for (ualarm(limit, 0);; run(&call))
                copy_arrays(&before, &call);
        is_right = is_left_alone();
    }
    return is_right && pthread_create(&other, NULL, solve_in_thread, NULL) == 0 &&
           pthread_join(other, &result) == 0 && result;
}

static void unprotect(int signal, siginfo_t *fault, void *context)
{
    const size_t page = (size_t)getpagesize();

    (void)signal;
    (void)context;
    mprotect((char *)fault->si_addr - (uintptr_t)fault->si_addr % page, page, PROT_READ | PROT_WRITE);
}

/* As checkpointers and garbage collectors do. */
static bool track_writes(void)
{
    const size_t bytes = stored_bytes(&call.arrays[A]);
    char *const own = call.arrays[A].stored.data;
    char *const pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    call.arrays[A].stored.data = memcpy(pages, own, bytes);
    free(own);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, NULL);
    mprotect(pages, bytes, PROT_NONE);
    run(&call);
    return residual_of(&before, &call) <= tolerance(call.shape);
}

static void *outlive_main(void *unused)
{
    sleep(2);
    if (solve())
        puts("ok");
    return unused;
}

static bool end_by_last_thread(void)
{
    pthread_t other;

    if (solve() && pthread_create(&other, NULL, outlive_main, NULL) == 0)
        pthread_exit(NULL);
    return false;
}

static bool reuse_descriptors(void)
{
    const int output = fcntl(STDOUT_FILENO, F_DUPFD, 100);
    struct stat facts;

    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    const int first = memfd_create("data", 0), second = memfd_create("data", 0);
    const bool is_right = solve() && first == STDOUT_FILENO && second == STDERR_FILENO &&
                          fstat(first, &facts) == 0 && facts.st_size == 0 && fstat(second, &facts) == 0 &&
                          facts.st_size == 0;
    return dup2(output, STDOUT_FILENO) >= 0 && is_right;
}

static bool break_stderr(void)
{
    int ends[2];

    signal(SIGPIPE, SIG_DFL);
    return pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 && close(ends[0]) == 0 && solve();
}

/* The suite has OpenMP bind the main thread. The parent's CPUs are those that the process was started with.
 */
static bool bind_threads(void)
{
    cpu_set_t started, own;

    return solve() && sched_getaffinity(getppid(), sizeof started, &started) == 0 &&
           sched_getaffinity(0, sizeof own, &own) == 0 && CPU_COUNT(&own) == 1 &&
           has_thread("hoist-copy\n", &started);
}

/* For a program that has probed for NumPy's name. */
static bool copy_by_probing(void)
{
    void (*copy)(const int64_t *, const double *, const int64_t *, double *, const int64_t *);
    const double x[] = {1, 2, 3};
    double y[5] = {0};

    *(void **)&copy = dlsym(RTLD_DEFAULT, "scipy_dcopy_64_");
    copy(&(int64_t){3}, x, &(int64_t){-1}, y, &(int64_t){2});
    return y[0] == 3 && y[1] == 0 && y[2] == 2 && y[4] == 1;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(void);
    } cases[] = {{"solve", solve},
                 {"repeat", repeat},
                 {"early-start", go_on_during_start},
                 {"keep-signs", keep_lapacks_signs},
                 {"time-out", time_out},
                 {"track-writes", track_writes},
                 {"last-thread", end_by_last_thread},
                 {"reuse-descriptors", reuse_descriptors},
                 {"break-stderr", break_stderr},
                 {"bind-threads", bind_threads},
                 {"probe-copy", copy_by_probing}};

    if (argc != 3)
        return EXIT_FAILURE;
    call = new_call(sized(plain_shape(SYEV, DOUBLE), 0, (int)strtol(argv[2], NULL, 10)), TIGHT, 1);
    before = copy_call(&call);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0 && cases[i].run())
            return puts("ok") < 0;
    return EXIT_FAILURE;
}
