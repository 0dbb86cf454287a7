/* What an exported stub hands to the rest of the shim. */
#ifndef HOIST_INTERCEPT_H
#define HOIST_INTERCEPT_H

#include "routines/request.h"
#include "shim/loader/forward.h"
#include "shim/report/report.h"

typedef struct {
    const char *name;
    Operation operation;
    Type type;
    bool hermitian;
    int arguments;
    Handler *describe;
    void (*call)(Function function, void *const *arguments);
    Tally *tally;
} Routine;

/* Computes one call on either route. caller is the stub's return address. */
void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller);

/* The steps of that which a batch takes too. */

/* Runs the problem or the batch on the GPU, and returns INFO. If it cannot, it changes the route. */
int64_t offload(const char *name, Problem *problem, Batch *batch, Route *route);

/* Logs and reports a call, if the settings ask for it, with the time since start_of_call(). */
int64_t start_of_call(void);
void record_call(Tally *tally, Record record, int64_t start);

#endif
