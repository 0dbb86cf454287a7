/* A LAPACK that is linked statically has no dynamic symbols, so the wrapper library (src/wrap) lists them. */
#ifndef HOIST_WRAPPED_H
#define HOIST_WRAPPED_H

#include "contract/types.h"
#include "objects.h"

/* Programs hold copies of the wrapper, so this and hoist_wrap_lapack never change. */
typedef struct {
    const char *name;
    Function function;
} WrappedSymbol;

/* The list ends with a null name. It serves the calls that come from the object that holds it. */
EXPORT void hoist_wrap_lapack(const WrappedSymbol *symbols);

/* From the list of the object at this address, or NULL. */
void *find_wrapped(const void *object, const char *symbol);

/* From that list, or else from the object and its dependencies. */
void *find_in_scope(const void *object, const char *symbol);

bool has_wrapped_lapack(void);

#endif
