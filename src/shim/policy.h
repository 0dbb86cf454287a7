/* Which route a call takes. It depends on the arguments, the settings and the earlier calls, never on a
 * clock. */
#ifndef HOIST_POLICY_H
#define HOIST_POLICY_H

#include "config.h"
#include "library.h"
#include "request.h"

typedef struct {
    bool gpu;
    Reason reason;
    BatchKernel kernel; /* of a batch on the GPU */
} Route;

/* A batch needs no library. */
Route choose_route(Mode mode, Cost cost, Library library);

/* These enclose a forwarded call, so that those which LAPACK makes for it do not count their savings again.
 */
void enter_lapack(Route route);
void leave_lapack(Route route);

#endif
