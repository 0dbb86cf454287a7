/* HOIST_VERIFY: a problem is solved in private copies of its arrays, which reach the caller only if a probe
 * accepts them. The probes run on the host, so they share no fault with the card. */
#ifndef HOIST_VERIFY_H
#define HOIST_VERIFY_H

#include "contract/backend.h"

/* A problem that has no probe is solved in place. */
Result solve_and_verify(const Problem *problem, Result (*solve)(const Problem *));

#endif
