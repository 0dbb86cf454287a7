/* The next LAPACK or BLAS: the one that this caller would have reached without hoist. */
#ifndef HOIST_FORWARD_H
#define HOIST_FORWARD_H

#include "description/arguments.h"
#include "library.h"

typedef struct {
    Function function;
    Width width;         /* of the caller */
    Width library_width; /* differs only if the function has another spelling */
    Library library;
    bool is_for_all; /* callers, and for good */
    bool is_assumed; /* the caller's width is, because the linker has dropped its LAPACK */
} Next;

/* One spelling of one routine. */
typedef struct {
    const char *name;
    bool is_exact;       /* no other spelling can stand in for it */
    bool is_neutral;     /* any definition will do for any caller */
    const char *sibling; /* if it is set, a library without this symbol has another routine of that name */
    struct Binding *_Atomic bindings;
} Symbol;

/* Takes no lock after the first call from a place. If no LAPACK that is loaded has the routine, it is the
 * system's. Without that either, or if the caller's width cannot be known, it aborts with a message. */
Next next_lapack(Symbol *symbol, const void *return_address);

/* The same, but it loads nothing, and returns no function instead. */
Next find_next_lapack(Symbol *symbol, const void *return_address);

/* The same, but without one it aborts with a message. A ScaLAPACK belongs to one MPI, so the system's would
 * not do. */
Next next_scalapack(Symbol *symbol, const void *return_address);

/* The same, but it searches for nothing. NULL unless this place has called before, and needs no conversion.
 */
Function bound_function(const Symbol *symbol, const void *return_address);

/* All its calls go to this function, until it is bound again. False if there is no memory. */
bool bind_symbol(Symbol *symbol, void *function, Width width);

#endif
