#include "hostile.h"

#include <fcntl.h>
#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

EmulatorControl *emulator;

__attribute__((constructor)) static void create_control(void)
{
    const int file = memfd_create("control", 0);
    char path[64];

    if (file < 0 || ftruncate(file, sizeof *emulator) != 0)
        abort();
    emulator = mmap(NULL, sizeof *emulator, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    setenv("HOIST_TEST_CONTROL", path, 1);
}

void inject(Fault fault, int64_t spared)
{
    POKE(emulator->fault, NO_FAULT);
    POKE(emulator->spared, spared);
    POKE(emulator->fault, fault);
}

bool has_struck(void)
{
    return PEEK(emulator->spared) < 0;
}

int64_t device_bytes(unsigned devices)
{
    int64_t sum = 0;

    for (int device = 0; device < SHOWN_DEVICES; device++)
        sum += devices >> device & 1 ? PEEK(emulator->device_bytes[device]) : 0;
    return sum;
}

bool pause_and_count_down(int *milliseconds)
{
    usleep(1000);
    return --*milliseconds > 0;
}

const char *proc_file(pid_t process, const char *name)
{
    static char text[1 << 20];
    char path[64];
    size_t length = 0;

    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    const int file = open(path, O_RDONLY);
    for (ssize_t more; file >= 0 && (more = read(file, text + length, sizeof text - 1 - length)) > 0;)
        length += (size_t)more;
    if (file >= 0)
        close(file);
    for (size_t i = 0; i < length; i++)
        text[i] = text[i] ? text[i] : '\n';
    text[length] = '\0';
    return text;
}

int count_workers(pid_t *one)
{
    char setting[64];
    glob_t processes;
    int count = 0;

    snprintf(setting, sizeof setting, "HOIST_TEST_WORKER=%s\n", getenv("HOIST_TEST_WORKER"));
    glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        const pid_t process = (pid_t)strtol(basename(processes.gl_pathv[i]), NULL, 10);

        if (strcmp(proc_file(process, "comm"), "hoist-worker\n") != 0 ||
            !strstr(proc_file(process, "environ"), setting))
            continue;
        count++;
        if (one)
            *one = process;
    }
    globfree(&processes);
    return count;
}

pid_t own_worker(void)
{
    pid_t worker = 0;

    check_call(small_case(plain_shape(GEQRF, DOUBLE), 1));
    if (!SOON(count_workers(&worker) == 1))
        abort();
    return worker;
}

bool is_linked(void)
{
    return strstr(proc_file(getpid(), "maps"), "memfd:hoist ") != NULL;
}

void end_worker(void)
{
    pid_t worker = 0;

    EXPECT(SOON((count_workers(&worker) == 0 || (kill(worker, SIGKILL), false)) && !is_linked()));
}

static sigjmp_buf before_call;

/* hoist holds nothing when it aborts, so the tests can go on. */
static void survive(int signal)
{
    siglongjmp(before_call, signal);
}

const char *run_watched(Call *call, bool *has_aborted)
{
    static char text[1024];
    const int file = memfd_create("stderr", 0), kept = dup(STDERR_FILENO);

    if (file < 0 || kept < 0)
        abort();
    dup2(file, STDERR_FILENO);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = survive}, NULL);
    *has_aborted = true;
    if (sigsetjmp(before_call, true) == 0) {
        run(call);
        *has_aborted = false;
    }
    signal(SIGABRT, SIG_DFL);
    dup2(kept, STDERR_FILENO);
    text[most((int)pread(file, text, sizeof text - 1, 0), 0)] = '\0';
    close(file);
    close(kept);
    return text;
}
