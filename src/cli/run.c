/* hoist run. The program takes this process's place, so signals and the exit status are its own. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "installed.h"
#include "shim/loader/objects.h"

enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

static const char usage[] = "Usage: hoist run [--report] PROGRAM [ARGUMENT]...\n"
                            "Runs the program with hoist preloaded.\n\n"
                            "  --report  at its exit, show its LAPACK calls, their times and their routes\n";

static void put_first(const char *variable, const char *entry)
{
    const char *rest = getenv(variable);
    char *list = rest && *rest ? formatted("%s:%s", entry, rest) : formatted("%s", entry);

    setenv(variable, list, 1);
    free(list);
}

/* The loader splits LD_PRELOAD at spaces and colons, and LD_LIBRARY_PATH at colons and semicolons. hoist
 * comes first, so that it stands in front of a preloaded LAPACK. */
static void preload(const char *directory)
{
    char *path = formatted("%s/" SHIM_FILE, directory);

    if (!strpbrk(directory, " :")) {
        put_first("LD_PRELOAD", path);
    } else if (!strpbrk(directory, ":;")) {
        put_first("LD_LIBRARY_PATH", directory);
        put_first("LD_PRELOAD", SHIM_FILE);
    } else {
        stop(CANNOT_RUN,
             "the loader cannot preload from %s; move hoist to a path without a colon or a semicolon",
             directory);
    }
    free(path);
}

int run(int argc, char **argv)
{
    static const struct option known[] = {
        {"report", no_argument, NULL, 'r'}, {"help", no_argument, NULL, 'h'}, {0}};

    for (int option; (option = getopt_long(argc, argv, "+", known, NULL)) != -1;) {
        answer_help(option, usage);
        setenv("HOIST_REPORT", "1", 1);
    }
    if (optind == argc)
        answer_help('?', usage);
    preload(open_shim().directory);
    execvp(argv[optind], argv + optind);
    stop(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %s", argv[optind], strerror(errno));
}
