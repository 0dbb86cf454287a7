#ifndef HOIST_BENCH_H
#define HOIST_BENCH_H

#include "support/call.h"

enum { MOST_ROWS = 512, MOST_REPEATS = 99 };

typedef struct {
    int cpu, no_cusolver, repeats;
    int count;
    Shape rows[MOST_ROWS];
} Options;

/* Ends the program after --help or a mistake. */
void parse_options(Options *options, int argc, char **argv);

/* Milliseconds of one run: the whole of it, and the part with the data on the card. */
typedef struct {
    double host, resident;
} Times;

double milliseconds(void);

bool cusolver_has(Shape shape);
Times run_cusolver(Call *call);
void print_cuda_versions(void);

#endif
