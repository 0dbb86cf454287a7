/* An interpreter's files do not show its LAPACK, so it is run on a few lines that call one. */
#ifndef HOIST_INTERPRETERS_H
#define HOIST_INTERPRETERS_H

#include "installed.h"
#include "shim/report/summary.h"

typedef struct {
    const char *programs; /* a pattern for their names */
    const char *client;   /* whose LAPACK it shows */
    const char *arguments[6];
} Snippet;

/* The first one for this program, or that after another. NULL if there is none. */
const Snippet *next_snippet(const char *path, const Snippet *after);

typedef enum { PROBE_RAN, NOT_INSTALLED, PROBE_FAILED } ProbeEnd;

typedef struct {
    ProbeEnd end;
    char last_words[200]; /* of the interpreter, if it has failed */
    Summary summary;
} ProbeResult;

/* With hoist preloaded, and every call forwarded. The caller frees the result. */
ProbeResult *run_interpreter(const char *path, const Snippet *snippet, Shim shim);

#endif
