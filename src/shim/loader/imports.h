/* Changes what one object's calls of an imported function reach, and no other object's. */
#ifndef HOIST_IMPORTS_H
#define HOIST_IMPORTS_H

#include "function.h"

/* For an object that has been relocated, before its constructors run. The first is NULL unless it has that
 * import, and the loader has bound it already. */
Function bound_import(const void *object, const char *symbol);
void replace_import(const void *object, const char *symbol, Function replacement);

#endif
