#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const char usage[] = "Usage: hoist COMMAND [OPTION]...\n\n"
                            "  tune       measure this machine, so that each call takes its faster route\n"
                            "  --help     show this, or after a command, its options\n"
                            "  --version  show the version\n";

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

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs(usage, stderr);
        return USAGE_ERROR;
    }
    if (strcmp(argv[1], "tune") == 0)
        return tune(argc - 1, argv + 1);
    if (strcmp(argv[1], "--help") == 0)
        fputs(usage, stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("hoist " PACKAGE_VERSION);
    else
        stop(USAGE_ERROR, "%s is not a command; try hoist --help", argv[1]);
    return EXIT_SUCCESS;
}
