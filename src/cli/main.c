#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

void stop(int status, const char *format, ...)
{
    va_list values;

    fputs("hoist: ", stderr);
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(status);
}

void answer_help(int option, const char *usage)
{
    if (option == 'h' || option == '?') {
        fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? EXIT_SUCCESS : USAGE_ERROR);
    }
}

char *formatted(const char *format, ...)
{
    va_list values;
    char *text;

    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        stop(EXIT_FAILURE, "out of memory");
    return text;
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "Usage: hoist COMMAND [ARGUMENT]...\n\n"
        "  run        run a program, with its large LAPACK calls on the GPU\n"
        "  report     merge the JSON reports of several processes, such as a job's ranks\n"
        "  doctor     show what hoist finds here, and why a program would not be accelerated\n"
        "  tune       measure this machine, so that each call takes its faster route\n"
        "  --help     show this, or after a command, its options\n"
        "  --version  show the version\n";
    static const struct {
        const char *name;
        int (*function)(int argc, char **argv);
    } commands[] = {{"run", run}, {"report", report}, {"doctor", doctor}, {"tune", tune}};

    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        answer_help(argc < 2 ? '?' : 'h', usage);
    /* The other commands' own calls are not the user's. */
    if (strcmp(argv[1], "run") != 0) {
        unsetenv("HOIST_REPORT");
        unsetenv("HOIST_REPORT_JSON");
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].function(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") != 0)
        stop(USAGE_ERROR, "%s is not a command; try hoist --help", argv[1]);
    puts("hoist " PACKAGE_VERSION);
    return EXIT_SUCCESS;
}
