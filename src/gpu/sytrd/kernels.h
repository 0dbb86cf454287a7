/* The launchers of the kernels of the reduction to tridiagonal form. */
#ifndef HOIST_SYTRD_KERNELS_H
#define HOIST_SYTRD_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* sytrd_panel.cu and sytrd_tail.cu */

/* The panel reads this many rows and columns past the matrix, which must be zero. */
enum { SYTRD_PADDING = 256 };

/* A lower triangle, of which some columns are reduced to LAPACK's format. */
typedef struct {
    Matrix a, d, e, tau;
} Tridiagonal;

/* The widest panel that a matrix of order n can have; 0 if there is none. Columns a whole number of panels
 * apart are aligned alike. */
int64_t sytrd_panel_width(const Call *call, Type type, int64_t n);

/* The elements of work and the INT32s of counters that a panel needs. The counters must be zero. */
int64_t sytrd_panel_work(Type type, int64_t n, int64_t width);
int64_t sytrd_panel_counters(int64_t width);

typedef struct {
    Tridiagonal rest;
    Matrix vwv, work, counters;
} SytrdPanel;

/* Reduces vwv.cols / 3 columns, leaves the rest of the matrix as it is, and sets vwv to [V W V]. */
void sytrd_panel(Call *call, const SytrdPanel *panel);

/* The largest order that the tail can have, and the elements of its work, which must be marked unwritten. */
int64_t sytrd_tail_order(const Call *call, Type type);
int64_t sytrd_tail_work(int64_t n);

/* Reduces all columns. */
void sytrd_tail(Call *call, const Tridiagonal *problem, Matrix work);

/* bulge_chase.cu and bulge_reflectors.cu */

/* A Hermitian band matrix B = Q T Q^H. Its diagonal blocks of order r.rows are in the lower triangle of a,
 * and the upper triangle below each of them is in the same columns of r. Q's reflectors go above the diagonal
 * of a. */
typedef struct {
    Matrix a, r;
} Band;

/* The width, which is one of two that the kernels have. */
int64_t band_width(void);

/* The messages, which must be cleared, and the elements of work. */
int64_t chase_messages(int64_t n);
int64_t chase_work(int64_t n);

/* It sets d and e to the real T, if other is empty.
 *
 * Otherwise it is for an upper band B = Q (a real bidiagonal matrix) P^H, of an order above the band's width.
 * other.r has its diagonal blocks, which are triangles, and band.r the adjoints of those beside them. Q's
 * reflectors go to other.a, and P's to band.a. */
typedef struct {
    Band band, other;
    Matrix d, e, messages, work;
} Chase;

/* The sweeps have their heads in the rows from 1 to n. If it can pause, it may take them in successive
 * ranges. */
bool chase_can_pause(int64_t n);
void chase_bulges(Call *call, const Chase *chase, Range heads);

/* z needs this many rows of zeros below it, and its first row must be aligned to 16 bytes. */
enum { BULGE_PADDING = 192 };

/* The REAL64s of work. */
int64_t bulge_product_work(Type type, int64_t n);

/* z := Q z. second is another of the call's streams that it may use, or NULL. */
void multiply_by_sweeps(Call *call, Call *second, Band band, Matrix z, Matrix work);

/* z := Q^H z, once it has been called for the chase's successive ranges. It needs no later sweeps. */
void multiply_by_adjoint_of_sweeps(Call *call, Call *second, Band band, Range heads, Matrix z, Matrix work);

/* recover_reflectors.cu */

/* From A = Q T Q^H and the signed LU factors of Q, what sytrd returns beside the reflectors. Column j + 1 of
 * lu holds reflector j. */
typedef struct {
    Matrix lu;
    Matrix d, e;      /* of T; the signs of e change */
    Matrix tau;       /* for each column of lu */
    Matrix signs;     /* as many real numbers of work */
    Matrix diagonals; /* the two columns d and e, in the type of lu */
    Matrix given;     /* the first column of A */
} Recovery;

/* Before the factorization, while lu is Q: gives its second pivot the sign that LAPACK's first reflector
 * needs. */
void settle_first_sign(Call *call, const Recovery *recovery);
void recover_reflectors(Call *call, const Recovery *recovery);

__END_DECLS

#endif
