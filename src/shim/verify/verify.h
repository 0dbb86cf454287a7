/* HOIST_VERIFY. The worker writes to private arrays, which go to the caller only if they pass the probe. The
 * probes run in the program, so they share no fault with the card. A problem that has none is solved in
 * place.
 */
#ifndef HOIST_VERIFY_H
#define HOIST_VERIFY_H

#include "contract/outcome.h"
#include "contract/problem.h"

/* solve gets the problem, or one with such arrays, and the closure. */
Result solve_and_verify(const Problem *problem, Result (*solve)(const Problem *, const void *),
                        const void *closure);

#endif
