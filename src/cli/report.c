/* hoist report: one table for the JSON reports of several processes. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report_reader.h"

static const char usage[] =
    "Usage: hoist report [--json] FILE...\n"
    "Merges the files of hoist run --json, such as those of a job's ranks, into one table.\n\n"
    "  --json  print JSON instead\n";

static void print_line(const Line *line)
{
    puts(line->text);
}

int report(int argc, char **argv)
{
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'}, {"help", no_argument, NULL, 'h'}, {0}};
    static Summary summary;
    bool wants_json = false;

    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1; wants_json = true)
        answer_help(option, usage);
    if (optind == argc)
        answer_help('?', usage);
    for (int i = optind; i < argc; i++) {
        const int64_t before = summary.processes;

        add_reports(&summary, argv[i]);
        if (summary.processes == before)
            fprintf(stderr, "hoist: %s is empty, because its process has not ended by exit\n", argv[i]);
    }
    if (summary.processes == 0)
        return EXIT_FAILURE;
    if (wants_json)
        print_json(&summary, stdout);
    else
        print_table(&summary, print_line);
    if (fflush(stdout) != 0)
        stop(EXIT_FAILURE, "cannot write the report: %s", strerror(errno));
    return EXIT_SUCCESS;
}
