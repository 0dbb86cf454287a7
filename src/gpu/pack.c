/* Elements are moved and examined as integers, so a signalling NaN raises nothing. The caller's arrays may be
 * aligned to less than their element size, as Fortran's COMMON blocks are. */
#include "pack.h"

#include <stdlib.h>
#include <string.h>

/* A transposing copy works on tiles whose rows and columns are a few cache lines long. */
enum { TILE = 32 };

/* Each caller has constant steps or a constant size, for which the compiler specializes the loop. */
static inline void move(char *restrict to, int64_t to_step, const char *restrict from, int64_t from_step,
                        int64_t count, int64_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step * size, from + i * from_step * size, (size_t)size);
}

static void copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     int64_t size)
{
    if (to_step == 1 && from_step == 1)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4)
        move(to, to_step, from, from_step, count, 4);
    else if (to_step == 1 && from_step == -1)
        move(to, 1, from, -1, count, 8);
    else if (to_step == -1 && from_step == 1)
        move(to, -1, from, 1, count, 8);
    else
        move(to, to_step, from, from_step, count, 8);
}

static void copy(HostMatrix from, HostMatrix to, int64_t diagonal)
{
    const bool by_columns = llabs(from.row_step) == 1 && llabs(to.row_step) == 1;
    const int64_t height = by_columns ? from.rows : TILE;

    for (int64_t top = 0; top < from.rows; top += height) {
        const int64_t bottom = min(top + height, from.rows);
        for (int64_t j = 0; j < from.cols; j++) {
            const int64_t i = max(top, j + diagonal), count = bottom - i;
            if (count > 0)
                copy_run(host_block(to, i, j, count, 1).data, to.row_step,
                         host_block(from, i, j, count, 1).data, from.row_step, count,
                         element_size(from.type));
        }
    }
}

static HostMatrix on_host(Matrix pinned)
{
    return host_matrix(pinned.type, pinned.data, pinned.rows, pinned.cols, pinned.ld);
}

/* Adding one to an exponent of all ones carries into the sign. */
static bool is_finite(const uint64_t *bits, int64_t count)
{
    const uint64_t exponent = UINT64_C(0x7ff) << 52, one = UINT64_C(1) << 52;
    uint64_t carries = 0;

    for (int64_t i = 0; i < count; i++)
        carries |= (bits[i] & exponent) + one;
    return carries >> 63 == 0;
}

bool pack(HostMatrix from, Matrix to, int64_t diagonal)
{
    /* A group of columns is scanned while it is still in the nearest caches. */
    const int64_t group = llabs(from.row_step) == 1 ? 1 : TILE;
    bool finite = true;

    for (int64_t first = 0; first < to.cols; first += group) {
        const int64_t count = min(group, to.cols - first);
        copy(host_block(from, 0, first, to.rows, count), on_host(columns(to, first, count)),
             diagonal + first);
        for (int64_t j = first; j < first + count; j++) {
            char *column = columns(to, j, 1).data;
            memset(column, 0, (size_t)(min(max(j + diagonal, 0), to.rows) * element_size(to.type)));
            finite &= is_finite((const uint64_t *)column, to.rows);
        }
    }
    return finite;
}

void unpack(Matrix from, HostMatrix to, int64_t diagonal)
{
    copy(on_host(from), to, diagonal);
}
