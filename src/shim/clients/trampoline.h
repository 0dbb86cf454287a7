/* libblastrampoline, which is Julia's way to BLAS and LAPACK, fills its tables by dlsym on a library's own
 * handle, where no preload is seen. So its dlsym is replaced by one that answers with hoist's stubs. */
#ifndef HOIST_TRAMPOLINE_H
#define HOIST_TRAMPOLINE_H

#include "shim/loader/forward.h"

/* A stub that no name leads to, so its next function does not depend on the caller. */
typedef struct {
    Function stub;
    Symbol *symbol;
} Detour;

/* Those of a routine, for the trampoline's two tables. */
typedef struct {
    Detour narrow, wide;
} Detours;

/* It ends with an empty entry. */
extern const Detours detours[];

/* For any object that has been relocated, before its constructors run. */
void divert_trampoline(const void *object);

#endif
