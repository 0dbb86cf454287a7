/* Elements are moved and examined as integers, so a signalling NaN raises nothing. The caller's arrays may be
 * aligned to less than their element size, as Fortran's COMMON blocks are. */
#include "pack.h"

#include <stdlib.h>
#include <string.h>

/* A transposing copy works on tiles whose rows and columns are a few cache lines long. */
enum { TILE = 32 };

#define INLINE static inline __attribute__((always_inline))

INLINE void move(char *restrict to, int64_t to_step, const char *restrict from, int64_t from_step,
                 int64_t count, int64_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step * size, from + i * from_step * size, (size_t)size);
}

/* With constant steps and a constant size, the compiler vectorizes the loop. */
INLINE void move_sized(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                       int64_t size)
{
    if (to_step == 1 && from_step == -1)
        move(to, 1, from, -1, count, size);
    else if (to_step == -1 && from_step == 1)
        move(to, -1, from, 1, count, size);
    else
        move(to, to_step, from, from_step, count, size);
}

static void copy_run(HostMatrix from, HostMatrix to)
{
    const int64_t size = element_size(from.type);

    if (to.row_step == 1 && from.row_step == 1)
        memcpy(to.data, from.data, (size_t)(from.rows * size));
    else if (size == 4)
        move_sized(to.data, to.row_step, from.data, from.row_step, from.rows, 4);
    else if (size == 8)
        move_sized(to.data, to.row_step, from.data, from.row_step, from.rows, 8);
    else
        move_sized(to.data, to.row_step, from.data, from.row_step, from.rows, 16);
}

/* The rows of column j of the piece that are in the part. */
static Range rows_in_part(const Piece *piece, int64_t j)
{
    const Range whole = part_rows(piece->part, piece->col + j, piece->row + piece->pinned.rows);
    return (Range){max(whole.first - piece->row, 0), max(whole.end - piece->row, 0)};
}

static void copy_columns(const Piece *piece, int64_t first, int64_t end, bool up)
{
    const Matrix buffer = piece->pinned;
    const HostMatrix pinned =
        host_matrix(buffer.type, (Array){buffer.data, buffer.ld}, buffer.rows, buffer.cols);
    const int64_t height = llabs(piece->host.row_step) == 1 ? buffer.rows : TILE;

    for (int64_t top = 0; top < buffer.rows; top += height)
        for (int64_t j = first; j < end; j++) {
            const Range wanted = rows_in_part(piece, j);
            const int64_t i = max(top, wanted.first), count = min(top + height, wanted.end) - i;
            if (count > 0)
                copy_run(host_block(up ? piece->host : pinned, i, j, count, 1),
                         host_block(up ? pinned : piece->host, i, j, count, 1));
        }
}

/* Both directions need the same changes. */
static void adjust_imaginary_parts(const Piece *piece, int64_t j)
{
    const Matrix column = columns(piece->pinned, j, 1);
    const int64_t half = element_size(column.type) / 2, diagonal = piece->col + j - piece->row;

    if (!is_complex(column.type))
        return;
    /* In either precision, the imaginary part's sign is the top bit of the element's last 8 bytes. */
    if (piece->host.conjugated)
        for (int64_t i = half / 4 - 1; i < column.rows * half / 4; i += half / 4)
            ((uint64_t *)column.data)[i] ^= UINT64_C(1) << 63;
    if (piece->part.real_diagonal && diagonal >= 0 && diagonal < column.rows)
        memset(rows(column, diagonal, 1).data + half, 0, (size_t)half);
}

/* Adding one to an exponent of all ones carries into the sign. */
static bool is_finite(Matrix column)
{
    const int64_t bytes = column.rows * element_size(column.type);
    uint64_t wide = 0;
    uint32_t narrow = 0;

    if (real_type(column.type) == REAL64)
        for (int64_t i = 0; i < bytes / 8; i++)
            wide |= (((const uint64_t *)column.data)[i] & UINT64_C(0x7ff) << 52) + (UINT64_C(1) << 52);
    if (real_type(column.type) == REAL32)
        for (int64_t i = 0; i < bytes / 4; i++)
            narrow |= (((const uint32_t *)column.data)[i] & UINT32_C(0xff) << 23) + (UINT32_C(1) << 23);
    return wide >> 63 == 0 && narrow >> 31 == 0;
}

static void clear_rows(Matrix column, int64_t first, int64_t end)
{
    memset(rows(column, first, 0).data, 0, (size_t)((end - first) * element_size(column.type)));
}

/* A group of columns is finished while it is still in the nearest caches. */
static int64_t group_of(const Piece *piece)
{
    return llabs(piece->host.row_step) == 1 ? 1 : TILE;
}

bool pack(const Piece *piece)
{
    bool finite = true;

    for (int64_t first = 0, end; first < piece->pinned.cols; first = end) {
        end = min(first + group_of(piece), piece->pinned.cols);
        copy_columns(piece, first, end, true);
        for (int64_t j = first; j < end; j++) {
            const Matrix column = columns(piece->pinned, j, 1);
            const Range wanted = rows_in_part(piece, j);
            clear_rows(column, 0, wanted.first);
            clear_rows(column, wanted.end, column.rows);
            adjust_imaginary_parts(piece, j);
            finite &= is_finite(column);
        }
    }
    return finite;
}

void unpack(const Piece *piece)
{
    for (int64_t first = 0, end; first < piece->pinned.cols; first = end) {
        end = min(first + group_of(piece), piece->pinned.cols);
        for (int64_t j = first; j < end; j++)
            adjust_imaginary_parts(piece, j);
        copy_columns(piece, first, end, false);
    }
}
