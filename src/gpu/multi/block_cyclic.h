/* A matrix whose columns are block-cyclic over a call's devices: each takes a run of them in turn. */
#ifndef HOIST_BLOCK_CYCLIC_H
#define HOIST_BLOCK_CYCLIC_H

#include "gpu/runtime/transfer.h"

typedef struct {
    int devices;
    int64_t width, cols;
    Matrix own[MOST_DEVICES]; /* each device's columns, side by side */
} BlockCyclic;

static inline int owner_of(const BlockCyclic *a, int64_t j)
{
    return (int)(j / a->width % a->devices);
}

/* How many of the columns before j a device has. */
static inline int64_t own_before(const BlockCyclic *a, int device, int64_t j)
{
    const int64_t round = a->width * a->devices;
    return j / round * a->width + min(max(j % round - device * a->width, 0), a->width);
}

/* Those that it has from first to end. */
static inline Matrix own_columns(const BlockCyclic *a, int device, int64_t first, int64_t end)
{
    const int64_t before = own_before(a, device, first);
    return columns(a->own[device], before, own_before(a, device, end) - before);
}

/* The columns from j to the end of its run, or to end if that is sooner. */
static inline Matrix run_from(const BlockCyclic *a, int64_t j, int64_t end)
{
    return own_columns(a, owner_of(a, j), j, min(round_up(j + 1, a->width), end));
}

/* These two copy on the call's own stream, which must follow the others. */

/* to := the block at (i, j) */
void collect(Call *call, const BlockCyclic *a, int64_t i, int64_t j, Matrix to);

/* The call's device takes its columns of a whole matrix. */
void take_own_columns(Call *call, Matrix from, const BlockCyclic *a, int device);

/* These two move a run on its owner's stream. A part is WHOLE, or lower triangular. */
Ticket upload_run(Call *call, HostMatrix from, const BlockCyclic *a, int64_t j, Part part);
void download_runs(Call *call, const BlockCyclic *a, HostMatrix to, int64_t first, int64_t end, Part part);

/* Of n columns that are independent, each device takes a share in one piece. */
static inline Range share_of(int64_t n, int device, int devices)
{
    const int64_t most = divide_up(n, devices);
    return (Range){min(device * most, n), min((device + 1) * most, n)};
}

#endif
