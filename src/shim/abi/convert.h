/* Calls whose integers have, or may have, another size than the library's. */
#ifndef HOIST_CONVERT_H
#define HOIST_CONVERT_H

#include "intercept.h"

/* The arguments have the caller's width. It aborts with a message if a size does not fit the library's. */
void call_converted(const Routine *routine, Function function, Arguments given);

/* For a caller that is taken to have 32 bits. It aborts with a message if the arguments allow 64 as well,
 * such a caller would get a wrong answer, and there is a LAPACK that it may have been linked with. */
void confirm_narrow_integers(const Routine *routine, void *const *arguments, const void *caller,
                             Function stand_in);

#endif
