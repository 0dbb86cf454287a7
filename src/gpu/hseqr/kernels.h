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
    Range kept;     /* the rows and columns of h that the next windows need */
    Matrix factors; /* a square for each window's U, side by side */
    Matrix places;  /* two INT32s for each: its first row and its order, which is 0 if U is the identity */
    int64_t used;   /* squares, which the background stream may still read */
} Windows;

/* window_update.cu */

/* These two take so many windows, from the first unused square on. The first updates what is kept. The bits
 * of an element do not depend on what that is. The second is for the background stream, and only if there is
 * a z. It updates that, and h to the right of what is kept. */
void update_kept(Call *call, const Windows *w, int64_t count);
void update_lagging(Call *background, const Windows *w, int64_t count);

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

/* A bound on those of a sweep. */
int64_t windows_in_sweep(int64_t rows, int64_t width, int64_t bulges);

/* A sweep's launches, in which each chain of bulges crosses a window. Some have no windows. */
int64_t sweep_launches(Sweep sweep, int64_t width);
int64_t windows_in_launch(Sweep sweep, int64_t width, int64_t number);
void move_chains(Call *call, const Windows *w, Sweep sweep, int64_t number);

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
