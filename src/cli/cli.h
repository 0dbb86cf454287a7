/* The hoist command. */
#ifndef HOIST_CLI_H
#define HOIST_CLI_H

#include <stdio.h>

#include "contract/types.h"

enum { USAGE_ERROR = 2, CANNOT_RUN = 126, NOT_FOUND = 127 };

/* Prints one line, and ends the program with the status. */
_Noreturn void stop(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For what getopt_long returns: shows the usage and ends the program, after --help or a wrong option. */
void answer_help(int option, const char *usage);

/* The caller frees it. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A command gets the arguments from its own name on, and returns the exit status. */
int run(int argc, char **argv), doctor(int argc, char **argv), report(int argc, char **argv),
    tune(int argc, char **argv);

#endif
