#include "block_cyclic.h"

/* After the first block, which has a size of its own, so many go to other ranks before this one's turn. */
static int64_t turn_of(const Grid *grid, Coordinates rank, Axis axis)
{
    const int64_t ranks = grid->extent.along[axis.dimension];
    return (rank.along[axis.dimension] - axis.source - 1 + ranks) % ranks;
}

static int64_t in_first_block(Coordinates rank, Axis axis)
{
    return rank.along[axis.dimension] == axis.source ? axis.first_block : 0;
}

int64_t count_below(const Grid *grid, Coordinates rank, Axis axis, int64_t index)
{
    const int64_t cycle = grid->extent.along[axis.dimension] * axis.block,
                  later = max(index - axis.first_block, 0);
    const int64_t in_last_cycle = later % cycle - turn_of(grid, rank, axis) * axis.block;

    return min(index, in_first_block(rank, axis)) + later / cycle * axis.block +
           min(max(in_last_cycle, 0), axis.block);
}

/* Walks over a rank's blocks within a range of a submatrix's indices. */
typedef struct {
    int64_t first, count, local; /* of the present block */
    int64_t end, block, gap;
} Walk;

static Walk start_walk(const Grid *grid, Coordinates rank, Axis axis, Range range)
{
    const int64_t ranks = grid->extent.along[axis.dimension];
    const int64_t local = count_below(grid, rank, axis, axis.start + range.first),
                  later = local - in_first_block(rank, axis);
    Walk walk = {local - axis.start, -later, local, range.end, axis.block, (ranks - 1) * axis.block};

    if (later >= 0) {
        const int64_t blocks =
            later / axis.block; // NOLINT(*DivideZero): a valid descriptor has no empty blocks
        const int64_t within = later - blocks * axis.block;

        walk.first = axis.first_block + (blocks * ranks + turn_of(grid, rank, axis)) * axis.block + within -
                     axis.start;
        walk.count = axis.block - within;
    }
    walk.count = min(walk.count, range.end - walk.first);
    return walk;
}

static void advance(Walk *walk)
{
    walk->first += walk->count + walk->gap;
    walk->local += walk->count;
    walk->count = min(walk->block, walk->end - walk->first);
}

void each_run(const Grid *grid, Coordinates rank, const Operand *whole, const Distribution *d,
              void (*visit)(Run run, void *data), void *data)
{
    const int64_t size = element_size(whole->type);

    for (Walk across = start_walk(grid, rank, d->cols, (Range){0, whole->cols}); across.count > 0;
         advance(&across))
        for (int64_t k = 0; k < across.count; k++) {
            const int64_t j = across.first + k;

            for (Walk down = start_walk(grid, rank, d->rows, part_rows(whole->part, j, whole->rows));
                 down.count > 0; advance(&down))
                visit((Run){(j * whole->ld + down.first) * size,
                            ((across.local + k) * d->ld + down.local) * size, down.count * size},
                      data);
        }
}

bool has_first_copy(Coordinates rank, const Distribution *d)
{
    for (Dimension other = GRID_ROWS; other < REPLICATED; other++)
        if (other != d->rows.dimension && other != d->cols.dimension && rank.along[other] > 0)
            return false;
    return true;
}
