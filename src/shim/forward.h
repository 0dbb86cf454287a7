/* The next LAPACK: the one that this caller would have reached without hoist. */
#ifndef HOIST_FORWARD_H
#define HOIST_FORWARD_H

#include "library.h"
#include "request.h"

typedef struct {
    Function function;
    Width width;
    Library library;
} Next;

/* One spelling of one routine. */
typedef struct {
    const char *name;
    const char *ilaver; /* the routine that shows the width; NULL if the spelling is always ILP64 */
    const struct Binding *_Atomic bindings;
} Symbol;

/* Takes no lock after a caller's first call. Aborts with a message if the process holds no LAPACK. */
Next next_lapack(Symbol *symbol, const void *return_address);

/* The same, but it returns no function instead. */
Next find_next_lapack(Symbol *symbol, const void *return_address);

#endif
