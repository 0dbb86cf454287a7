/* What an exported stub hands to the rest of the shim. */
#ifndef HOIST_INTERCEPT_H
#define HOIST_INTERCEPT_H

#include "forward.h"
#include "report.h"
#include "request.h"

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

#endif
