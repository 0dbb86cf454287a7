/* Which route a call takes. It depends on the arguments, the settings and the earlier calls, never on a
 * clock. In a job of several ranks, it depends only on what they all have in common. */
#ifndef HOIST_POLICY_H
#define HOIST_POLICY_H

#include "description/cost.h"
#include "shim/loader/library.h"
#include "shim/process/config.h"
#include "shim/process/reason.h"

typedef struct {
    bool gpu;
    Reason reason;
    BatchKernel kernel; /* of a batch on the GPU */
    bool verified;
    int64_t cpu_time, gpu_time; /* as predicted, in nanoseconds. A forced route has them only for a report. */
    int devices;                /* that are asked for, and after an offload that were used */
    int64_t spare_bytes;        /* as in Terms */
    bool streamed;
    bool chooses_signs; /* of vectors from the CPU, because the same call may go to the GPU elsewhere */
} Route;

/* A call whose sizes are all below this stays on the CPU, unless a route is forced. */
enum { LEAST_ORDER = 16 };

/* In nanoseconds: the worker, its CUDA context and the first use of cuBLAS. */
enum { STARTUP_COST = 400000000 };

/* A batch needs no problem and no library. */
Route choose_route(Mode mode, const Problem *problem, Cost cost, Library library);

/* The ranks that make a call of ScaLAPACK together. */
typedef struct {
    int64_t ranks;
    bool spans_nodes;
} GridFacts;

/* Whether such a call gains by gathering its matrices on this rank. */
Route choose_grid_route(Cost cost, Library library, GridFacts grid);

/* That may be gathering at once. */
int64_t grids_on_a_node(GridFacts grid);

/* Whether a call waits for a full card, and never changes its algorithm for want of memory. */
bool must_repeat(void);

/* As if CUDA had started. card may be NULL. */
bool is_faster_on_gpu(Cost cost, Library library, const CardFacts *card);

/* The same on a machine that has a card, from what all the ranks of a job have in common. It starts nothing.
 */
bool would_gain(Cost cost, Library library);

/* After the card has failed a call, trying again may cost as much as a start, so it has to be earned again.
 */
void forget_savings(void);

/* These enclose a forwarded call, so that those which LAPACK makes for it do not count their savings again.
 */
void enter_lapack(const Route *route);
void leave_lapack(const Route *route);

#endif
