/* The GPU's route of a distributed call. The root decides, and the others follow. */
#ifndef HOIST_SCALAPACK_SOLVE_H
#define HOIST_SCALAPACK_SOLVE_H

#include "election.h"

/* The same on all ranks. */
typedef struct {
    Route route;
    bool is_answered; /* by the GPU, or by ScaLAPACK's refusal. Otherwise only the workspaces and INFO have
                         been written. */
    bool widens;      /* PBLAS is to take wide blocks, whose local products gain on the cards */
} GridOutcome;

GridOutcome solve_on_root(GridCall *call, const Election *election);

#endif
