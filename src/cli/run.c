/* hoist run. The program takes this process's place, so signals and the exit status are its own. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "installed.h"
#include "program.h"

static const char usage[] =
    "Usage: hoist run [--report] [--json FILE] PROGRAM [ARGUMENT]...\n"
    "Runs the program with hoist preloaded.\n\n"
    "  --report     at its exit, show the time saved, and its calls with their routes\n"
    "  --json FILE  write that as JSON. A rank adds its number to the name.\n";

/* The program may change its directory before its first call. Other words than a path are left as they are.
 */
static void ask_for_json(const char *path)
{
    const bool is_relative =
        path[0] != '/' && strcasecmp(path, "stdout") != 0 && strcasecmp(path, "stderr") != 0;
    char *const directory = is_relative ? getcwd(NULL, 0) : NULL;
    char *const whole = directory ? formatted("%s/%s", directory, path) : NULL;

    setenv("HOIST_REPORT_JSON", whole ? whole : path, 1);
    free(whole);
    free(directory);
}

int run(int argc, char **argv)
{
    static const struct option known[] = {{"report", no_argument, NULL, 'r'},
                                          {"json", required_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    const char *json = NULL;
    bool wants_table = false;

    for (int option; (option = getopt_long(argc, argv, "+", known, NULL)) != -1;) {
        answer_help(option, usage);
        wants_table |= option == 'r';
        json = option == 'j' ? optarg : json;
    }
    if (optind == argc)
        answer_help('?', usage);

    const Shim shim = open_shim();
    const char *const obstacle = wants_table || json ? why_no_report(argv[optind], shim) : NULL;
    if (obstacle)
        fprintf(stderr, "hoist: %s has no report of its own: %s\n", argv[optind], obstacle);
    if (wants_table)
        setenv("HOIST_REPORT", "1", 1);
    if (json)
        ask_for_json(json);
    preload(shim);
    execvp(argv[optind], argv + optind);
    stop(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %s", argv[optind], strerror(errno));
}
