/* The process's place in an MPI, Slurm or Flux job, as its launcher has told it. */
#ifndef HOIST_RANK_H
#define HOIST_RANK_H

#include "contract/types.h"

typedef struct {
    int64_t in_job; /* -1 if there is no job */
    int64_t on_node;

    /* These are the same for all ranks. A number is 0 if the launcher does not tell it. */
    bool is_parallel; /* the job has, or may have, more than one rank */
    int64_t job_ranks;
    int64_t node_ranks; /* of the fullest node */
    int64_t node_cards; /* that those share, even if each sees only its own */
} Rank;

Rank read_rank(void);

#endif
