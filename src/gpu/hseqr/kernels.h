/* The launchers of the kernels that make and reorder a Schur form. A block transforms a window on the
 * diagonal in shared memory, and another kernel then multiplies the rest by the window's unitary factor.
 *
 * A matrix has zeros below its subdiagonal. In a real Schur form, an element on that marks a block of order
 * 2, which is called a pair. */
#ifndef HOIST_HSEQR_KERNELS_H
#define HOIST_HSEQR_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

enum { WIDEST_WINDOW = 64 };

typedef struct {
    Matrix h, z;    /* h := U^H h U and z := z U. z may have no rows. */
    Range kept;     /* the rows and columns of h that are kept up to date */
    int64_t end;    /* of further columns, which the background stream updates along with z */
    Matrix factors; /* a square for each window's U, side by side */
    Matrix places;  /* two INT32s for each: its first row and its order, which is 0 if U is the identity */
    int64_t used;   /* squares, which that stream may still read */
} Windows;

static inline int64_t most_windows(int64_t n, int64_t width)
{
    return n / width + 2;
}

/* window_update.cu */

/* For the last launch's windows. The bits of an element do not depend on what else is kept. */
void update_around_windows(Call *call, Windows *w, int64_t count);

/* Those in the background, which frees all squares. */
void await_updates(Call *call, Windows *w);

/* deflation.cu */

/* The widest that the card has room for. */
int64_t window_width(const Call *call, Type type);

typedef struct {
    int32_t window;      /* its order */
    int32_t top, bottom; /* of the last unreduced block of what is left */
    int32_t shifts;
    int32_t has_failed; /* the window's own iteration */
} Deflation;

/* Deflates what it can at the end of the range, in one window. The shifts are complex, and conjugates
 * are neighbours. With a seed that is not zero, they are exceptional ones. */
void deflate_early(Call *call, const Windows *w, Range range, int64_t seed, Matrix shifts, Matrix deflation);

/* chase.cu */

typedef struct {
    Range block;
    Matrix shifts; /* which the bulges take in turn, two each */
    int64_t bulges;
} Sweep;

/* Moves all the bulges through the block, and updates h and z. */
void run_sweep(Call *call, Windows *w, Sweep sweep);

/* reorder.cu */

typedef struct {
    int32_t has_moved, was_rejected;
} Reordering;

/* Moves the rows whose INT32 mark is not zero to the top of their window. The first window lacks so many
 * rows. It raises the flags of a Reordering, and returns the number of windows. */
int64_t reorder_windows(Call *call, const Windows *w, int64_t missing, Matrix marks, Matrix flags);

/* diagonal_blocks.cu */

/* wi is empty for a complex t. Pairs count only inside the range. */
void extract_eigenvalues(Call *call, Matrix t, Range range, Matrix w, Matrix wi);

typedef struct {
    int32_t count;
    int32_t is_malformed; /* two pairs overlap */
} Selection;

/* select has the caller's LOGICALs, or is empty for all. A pair is selected by either row, and is then left
 * with only its first one set. The marks number the selected rows from 1. */
void mark_selected(Call *call, Matrix t, Matrix select, Matrix marks, Matrix selection);

__END_DECLS

#endif
