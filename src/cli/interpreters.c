#include "interpreters.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "report_reader.h"

enum { PATIENCE_SECONDS = 120, ABSENT = 3 };

/* It imports nothing from the working directory. */
#define IN_PYTHON(module, call)                                                                              \
    {"-c", "import sys\nsys.path = [p for p in sys.path if p]\nimport importlib.util\n"                      \
           "if not importlib.util.find_spec('" module "'): sys.exit(3)\n" call}

#define PYTHON "@(python|pypy)*([0-9.])?([dmt])"
#define IN_R "invisible(solve(diag(20) + 1))"

/* Each solves a system of order 20. */
static const Snippet snippets[] = {
    {PYTHON, "NumPy", IN_PYTHON("numpy", "import numpy as n\nn.linalg.solve(n.eye(20) + 1, n.ones(20))")},
    {PYTHON, "SciPy", IN_PYTHON("scipy", "import numpy as n, scipy.linalg as s\ns.lu_factor(n.eye(20) + 1)")},
    {PYTHON, "PyTorch", IN_PYTHON("torch", "import torch as t\nt.linalg.solve(t.eye(20) + 1, t.ones(20))")},
    {"Rscript", "R", {"--vanilla", "-e", IN_R}},
    {"R", "R", {"--vanilla", "--no-echo", "-e", IN_R}},
    {"octave?(-cli)*([0-9.-])",
     "Octave",
     {"--norc", "--no-history", "--no-window-system", "--eval", "inv(magic(21));"}},
    {"julia*([0-9.-])", "Julia", {"--startup-file=no", "-e", "using LinearAlgebra; lu(ones(20, 20) + I)"}}};

const Snippet *next_snippet(const char *path, const Snippet *after)
{
    for (const Snippet *p = after ? after + 1 : snippets; p < snippets + sizeof snippets / sizeof *snippets;
         p++)
        if (fnmatch(p->programs, basename(path), FNM_EXTMATCH) == 0)
            return p;
    return NULL;
}

/* The alarm outlasts the exec. */
static _Noreturn void become_probe(const char *path, const Snippet *snippet, Shim shim, const char *report,
                                   int output)
{
    const char *const *a = snippet->arguments;

    if (!freopen("/dev/null", "r", stdin))
        close(STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    preload(shim);
    setenv("HOIST_MODE", "cpu", 1);
    setenv("HOIST_REPORT_JSON", report, 1);
    unsetenv("HOIST_LOG");
    alarm(PATIENCE_SECONDS);
    execl(path, path, a[0], a[1], a[2], a[3], a[4], a[5], (char *)NULL);
    fprintf(stderr, "%s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

/* A launcher may have left a report beside the interpreter's. */
static void take_reports(Summary *s, const char *directory)
{
    struct dirent **entries;
    const int count = scandir(directory, &entries, NULL, NULL);

    for (int i = 0; i < count; i++) {
        char *const path = formatted("%s/%s", directory, entries[i]->d_name);

        if (entries[i]->d_name[0] != '.') {
            add_reports(s, path);
            unlink(path);
        }
        free(path);
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    rmdir(directory);
}

static void note_last_words(ProbeResult *result, FILE *output, int status)
{
    char line[sizeof result->last_words];

    fseek(output, 0, SEEK_SET);
    snprintf(result->last_words, sizeof result->last_words, "%s",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it has printed nothing");
    while (!WIFSIGNALED(status) && fgets(line, sizeof line, output))
        if (line[0] != '\n')
            snprintf(result->last_words, sizeof result->last_words, "%.*s", (int)strcspn(line, "\n"), line);
}

ProbeResult *run_interpreter(const char *path, const Snippet *snippet, Shim shim)
{
    ProbeResult *const result = calloc(1, sizeof *result);
    char *const directory = formatted("%s/hoist-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    FILE *const output = tmpfile();
    int status = -1;

    if (!result || !output || !mkdtemp(directory))
        stop(EXIT_FAILURE, "cannot make a temporary file: %s", strerror(errno));
    char *const report = formatted("%s/report", directory);
    const pid_t child = fork();
    if (child == 0)
        become_probe(path, snippet, shim, report, fileno(output));
    if (child > 0)
        waitpid(child, &status, 0);

    take_reports(&result->summary, directory);
    result->end = status == 0                                          ? PROBE_RAN
                  : WIFEXITED(status) && WEXITSTATUS(status) == ABSENT ? NOT_INSTALLED
                                                                       : PROBE_FAILED;
    note_last_words(result, output, status);
    fclose(output);
    free(report);
    free(directory);
    return result;
}
