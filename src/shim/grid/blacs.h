/* The program's own BLACS, by its Fortran names. Nothing here knows of MPI. */
#ifndef HOIST_BLACS_H
#define HOIST_BLACS_H

#include "description/arguments.h"
#include "shim/loader/function.h"

/* A grid's two dimensions, and a third of extent 1, along which every rank has everything. */
typedef enum { GRID_ROWS, GRID_COLUMNS, REPLICATED, DIMENSIONS } Dimension;

typedef struct {
    int64_t along[DIMENSIONS];
} Coordinates;

typedef struct {
    struct {
        Function info, get, init, exit, maximum, send, receive;
    } blacs;
    int64_t context;
    Coordinates extent, own;
} Grid;

/* The definition that the ScaLAPACK with this function would be bound to, or NULL. */
Function find_beside(Function scalapack, const char *name);

/* False if there is no BLACS, or if this rank is not in the context. It does not communicate. */
bool find_grid(Function scalapack, Width width, int64_t context, Grid *grid);

/* Ranks are numbered by rows. */

static inline int64_t rank_count(const Grid *grid)
{
    return grid->extent.along[GRID_ROWS] * grid->extent.along[GRID_COLUMNS];
}

static inline int64_t own_rank(const Grid *grid)
{
    return grid->own.along[GRID_ROWS] * grid->extent.along[GRID_COLUMNS] + grid->own.along[GRID_COLUMNS];
}

static inline Coordinates coordinates_of(const Grid *grid, int64_t rank)
{
    return (Coordinates){{rank / grid->extent.along[GRID_COLUMNS], rank % grid->extent.along[GRID_COLUMNS]}};
}

/* A vote's values are from 0 to this, which a double holds exactly. */
#define LARGEST_VOTE ((INT64_C(1) << 52) - 1)

/* Replaces each int64_t of a ballot by its maximum over all ranks. BLACS keeps such an operation apart from
 * the messages that are pending. */
void vote(const Grid *grid, void *ballot, size_t bytes);

/* Messages have no tags, so they need a context that only hoist uses. All ranks call these two. */
Grid open_private_grid(const Grid *grid);
void close_private_grid(const Grid *grid);

/* The bytes are a multiple of four. */
void send_to(const Grid *grid, int64_t rank, void *message, int64_t bytes);
void receive_from(const Grid *grid, int64_t rank, void *message, int64_t bytes);

#endif
