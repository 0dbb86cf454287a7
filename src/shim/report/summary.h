/* The totals of one process or of several. They start out as zeros. There is no lock, which a signal handler
 * could jump away from. Times are in nanoseconds. */
#ifndef HOIST_SUMMARY_H
#define HOIST_SUMMARY_H

#include <limits.h>
#include <stdio.h>

#include "log.h"

enum { MOST_ROWS = 2048, MOST_LIBRARIES = 8, MOST_DEPTH = 8, JSON_FORMAT = 1 };

typedef struct {
    const char *_Atomic name;
    _Atomic int64_t most, below_limit; /* the second is INT64_MAX minus the least */
} SizeRange;

/* A routine's calls from the program, or from inside the calls of another row. */
typedef struct Row {
    const char *routine;
    struct Row *older;
    struct Row *_Atomic inner;
    _Atomic int64_t gpu_calls, gpu_time, cpu_calls, cpu_time;
    _Atomic int64_t stayed[REASON_COUNT];
    SizeRange sizes[MOST_FIELDS];
    const void *_Atomic function; /* the last one that they went to */
} Row;

/* Calls, their time, and that which is predicted for the other route. */
typedef struct {
    _Atomic int64_t calls, time, predicted;
} Gain;

typedef struct {
    char file[PATH_MAX];
    const char *_Atomic vendor; /* it is set last */
    int64_t threads;            /* 0 if they are not known */
} UsedLibrary;

typedef struct {
    int64_t processes, run_time;
    _Atomic int64_t intercepted_time;
    Gain offloaded, missed; /* the second would have been, on a machine with a GPU */
    int64_t starts;         /* that the missed calls would need */
    Line cause;             /* of no calls */
    UsedLibrary libraries[MOST_LIBRARIES];
    _Atomic int64_t library_count, row_count;
    Row *_Atomic routines;
    Row rows[MOST_ROWS];
} Summary;

/* summary.c. The names must last. */

/* It is added if it is missing. outer may be NULL. The result is NULL if there is no room. */
Row *row_for(Summary *s, Row *outer, const char *routine);
void widen_range(Row *row, const char *name, int64_t least, int64_t most);
void add_library(Summary *s, const char *file, const char *vendor, int64_t threads);

/* Of a list of rows, the one that comes after another, or the first one after NULL. The longest time is
 * first. */
const Row *next_row(const Row *list, const Row *after);

/* By the GPU, or that one would save. Starts are included. */
int64_t saved_time(const Summary *s);
int64_t missed_saving(const Summary *s);

/* table.c */
void print_table(const Summary *s, void (*print)(const Line *line));

/* json.c */
void print_json(const Summary *s, FILE *file);

#endif
