/* Which processes report at their exit, and where. The library is preloaded into every command of a script
 * too, so only the first process reports that it has made no call. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/quiet_write.h"
#include "no_calls.h"
#include "report.h"

#define SETTING "HOIST_REPORT"

static pid_t first_process;
static int spare_stderr = -1;
static FileIdentity of_spare;

static bool parent_has(const char *part, const char *text)
{
    enum { CHUNK = 4096, OVERLAP = 64 };
    char path[64], bytes[OVERLAP + CHUNK] = {0};
    bool has_text = false;

    snprintf(path, sizeof path, "/proc/%d/%s", getppid(), part);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    for (ssize_t length; !has_text && (length = read(file, bytes + OVERLAP, CHUNK)) > 0;) {
        has_text = memmem(bytes, OVERLAP + (size_t)length, text, strlen(text)) != NULL;
        memmove(bytes, bytes + length, OVERLAP);
    }
    close(file);
    return has_text;
}

/* GNU's tools close stderr in an exit handler. A thread's destructors run before those. */
static void keep_stderr(void *unused)
{
    (void)unused;
    if (is_standard_stream(STDERR_FILENO)) {
        spare_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        of_spare = identity_of(spare_stderr);
    }
}

int at_thread_exit(void (*destructor)(void *), void *argument,
                   void *in_library) __asm__("__cxa_thread_atexit_impl");

/* It runs before libc has set environ. */
__attribute__((constructor)) static void note_first_process(int argc, char **argv, char **environment)
{
    const int kept_errno = errno;

    (void)argc;
    (void)argv;
    while (environment && *environment && strncmp(*environment, SETTING, strlen(SETTING)) != 0)
        environment++;
    if (environment && *environment && !getauxval(AT_SECURE) &&
        !(parent_has("environ", SETTING) && parent_has("maps", "/libhoist.so"))) {
        first_process = getpid();
        at_thread_exit(keep_stderr, NULL, &first_process);
    }
    errno = kept_errno;
}

static void print_line(const Line *line)
{
    if (!is_standard_stream(STDERR_FILENO) && is_same_file(identity_of(spare_stderr), of_spare))
        write_line(spare_stderr, line);
    else
        write_to_stream(STDERR_FILENO, line);
}

static void save_json(const Summary *s, bool is_first)
{
    struct iovec text = {0};
    FILE *const memory = open_memstream((char **)&text.iov_base, &text.iov_len);
    Line line = {0};

    if (memory)
        print_json(s, memory);
    if (!memory || fclose(memory) != 0 ||
        !replace_contents(&config()->json_file, is_first ? 0 : getpid(), text)) {
        append(&line, "cannot write the report to HOIST_REPORT_JSON: %s", strerrordesc_np(errno));
        print_line(&line);
    }
    free(text.iov_base);
}

__attribute__((destructor)) static void report(void)
{
    const bool is_first = first_process && first_process == getpid();

    if (!is_first && !has_counted_calls())
        return;
    Summary *const s = close_summary();
    const Config *const settings = config();

    if (!s->routines && is_reporting(settings))
        explain_no_calls(s);
    if (settings->report && (!settings->rank.is_parallel || settings->rank.in_job <= 0))
        print_table(s, print_line);
    if (settings->json)
        save_json(s, is_first);
}
