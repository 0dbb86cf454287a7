/* Calls whose integers have, or may have, another size than the library's. */
#ifndef HOIST_CONVERT_H
#define HOIST_CONVERT_H

#include "description/request.h"
#include "shim/loader/objects.h"

/* The arguments have the caller's width. It aborts with a message if a size does not fit the library's. */
void call_converted(Variant routine, const char *name, void (*call)(Function, void *const *),
                    Function function, Arguments given);

/* For a caller that is taken to have 32 bits. It aborts with a message if the arguments allow 64 as well,
 * such a caller would get a wrong answer, and there is a LAPACK that it may have been linked with. */
void confirm_narrow_integers(Variant routine, const char *name, void *const *arguments, const void *caller,
                             Function stand_in);

#endif
