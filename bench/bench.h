#ifndef HOIST_BENCH_H
#define HOIST_BENCH_H

#include "routines/geev/inputs.h"
#include "support/call.h"

enum { MOST_ROWS = 512, MOST_REPEATS = 99, MOST_THREADS = 64 };

typedef struct {
    int cpu, nvblas, routes, no_cusolver, padded, processes, repeats, threads;
    InputKind input;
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

/* Sorts the values. */
double median(double *values, int count);

/* Ends the program unless the status is 0. */
#define CHECK(call) check_status((int)(call), #call)
void check_status(int status, const char *call);

void *on_device(size_t bytes);

/* NVIDIA's functions are found by name, since the precisions differ only in the types of their pointers. */
typedef int Function(void);
Function *find(const char *prefix, Precision precision, const char *name, const char *suffix);

/* The function, with the prototype of its double-precision twin. */
#define LIKE(twin, function) ((__typeof__(&(twin)))(void (*)(void))(function))

bool cusolver_has(Shape shape);
Times run_cusolver(Call *call);
void print_cuda_versions(void);

#endif
