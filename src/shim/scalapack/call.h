/* One rank's call of a distributed routine, and the serial problem that it stands for. */
#ifndef HOIST_SCALAPACK_CALL_H
#define HOIST_SCALAPACK_CALL_H

#include "routine.h"
#include "shim/grid/block_cyclic.h"

typedef struct {
    const GridRoutine *routine;
    const Given *given;
    const void *caller;
    Next next;

    Grid grid;
    Request request; /* its operands have no addresses and no leading dimensions yet */
    Distribution distributions[MOST_OPERANDS]; /* of those */
    bool overwrites[MOST_OPERANDS];            /* the serial routine puts it in the array of the one before */
} GridCall;

static inline Arguments arguments_of(const GridCall *call, int item)
{
    return (Arguments){call->given[item].at, call->next.width};
}

/* The rest of a call is set by this, once it has a grid. It returns why the call has to be forwarded, or
 * REASON_NONE. */
Reason describe_on_grid(GridCall *call);

/* Of all that the ranks must have been given alike. */
uint64_t fingerprint(const GridCall *call);

/* These two need no grid. */
int64_t context_of(const GridCall *call);
void list_global_fields(const GridCall *call, Record *record);

const Description *serial_description(const GridCall *call);

#endif
