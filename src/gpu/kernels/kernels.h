/* The kernels' launchers. Each queues its kernel on the call's stream, unless the call has failed. */
#ifndef HOIST_KERNELS_H
#define HOIST_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

#include "gpu/call.h"

/* Blocks exchange messages, which a driver allocates as this many INT64s each. */
enum { INTEGERS_PER_MESSAGE = 4 };

/* matrix_ops.cu */

void scale(Call *call, Matrix a, double factor);

/* Both include the diagonal. */
void copy_upper(Call *call, Matrix from, Matrix to);
void set_upper_to_identity(Call *call, Matrix a);

/* result := max(result, max |a(i, j)|), which is a REAL64. */
void raise_to_largest(Call *call, Matrix a, Matrix result);

/* result := max(result, the biased exponents of a's real and imaginary parts), which is an INT32. */
void raise_to_exponent(Call *call, Matrix a, Matrix result);

/* Each column, or each row, that is not zero has a largest element. Of two INT32s, the first is raised to
 * their biased exponents, and the second to the complements of those. */
void raise_to_line_exponents(Call *call, Matrix a, bool of_rows, Matrix result);

/* From a real matrix to one of the same precision. */
void widen(Call *call, Matrix from, Matrix to);

/* vw := [v w] and wv := [w v] */
void append_pairs(Call *call, Matrix v, Matrix w, Matrix vw, Matrix wv);

/* Makes a Hermitian, from its lower triangle. */
void mirror_lower(Call *call, Matrix a);

/* a := (a + a^H) / 2 */
void average_with_adjoint(Call *call, Matrix a);

/* Each reverses their order, in place. */
void reverse_rows(Call *call, Matrix a);
void reverse_columns(Call *call, Matrix a);

/* index := the number, from 1, of the first zero on the diagonal; 0 if there is none. It is an INT64. */
void find_zero_on_diagonal(Call *call, Matrix a, Matrix index);

/* signs.cu */

/* Of eigenvectors, whose rows may be in the reverse of the caller's order. */
void choose_signs(Call *call, Matrix z, bool upside_down);

/* batch.cu. The batch's arrays are in device memory. */

/* In elements for each item. */
int64_t batch_workspace(const Call *call, const Batch *batch);
void batch_kernels(Call *call, const Batch *batch, void *workspace);

/* sum_parts.cu. parts is several matrices of the shape of sum, side by side. */

void sum_parts(Call *call, Matrix parts, Matrix sum);

/* product := t^H (the sum of the parts), for upper triangular t of an order up to QR_LEAF_COLUMNS. */
void sum_parts_and_multiply(Call *call, Matrix parts, Matrix t, Matrix product);

/* thin_products.cu */

enum { THIN_COLUMNS = 8 };

/* products := V^H C. V has up to THIN_COLUMNS, and neither is empty. */
void thin_products(Call *call, Matrix v, Matrix c, Matrix products);

/* A block of reflectors leaves errors of the size of the largest row that it eliminates in the smallest. So
 * if the rows differ by more powers of two than this, blocks as narrow as LAPACK's keep more digits. So many
 * reflectors are a sample that shows it. */
enum { MOST_ROW_GRADING = 10, GRADING_SAMPLE = 8 };

/* merge_factors.cu */

/* Each of these matrices is a row of square blocks, as high as they are wide, of which the last may be cut
 * short. From the triangular factors in given, which may be a row of taus, this forms the larger ones in
 * merged. gram has V^H V in blocks that are larger still, or as large; each size divides the next. work is
 * shaped like merged. */
void merge_factors(Call *call, Matrix given, Matrix gram, Matrix merged, Matrix work);

/* qr_register_leaf.cu and qr_memory_leaf.cu */

enum { QR_LEAF_COLUMNS = 32, QR_TALL_LEAF_COLUMNS = 8 };

/* A few columns of a panel, from their diagonal down. They are replaced by V with its ones and zeros, also in
 * the panel's rows above them; what R has there goes to the same places in saved. */
typedef struct {
    Matrix a, saved;
    int64_t above; /* rows of the panel */
    Matrix t, tau;
    Matrix messages; /* cleared once for the whole factorization */
    int64_t column;  /* in the whole matrix */
} QrLeaf;

int64_t qr_leaf_messages(const Call *call);
int64_t qr_register_leaf_rows(const Call *call, Type type);
void qr_register_leaf(Call *call, const QrLeaf *leaf);
void qr_memory_leaf(Call *call, const QrLeaf *leaf);

/* sytrd_panel.cu, sytrd_spread_panel.cu and sytrd_tail.cu */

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
int64_t sytrd_panel_work(const Call *call, Type type, int64_t n, int64_t width);
int64_t sytrd_panel_counters(int64_t width);

typedef struct {
    Tridiagonal rest;
    Matrix vwv, work, counters;
} SytrdPanel;

/* Reduces vwv.cols / 3 columns, leaves the rest of the matrix as it is, and sets vwv to [V W V]. */
void sytrd_panel(Call *call, const SytrdPanel *panel);

/* The same for a matrix whose panels are dealt out to the call's devices. */
typedef struct {
    int64_t order, width; /* of the whole matrix, and of a whole panel */
    struct {
        SytrdPanel panel; /* its a is a copy of the panel and the next column */
        Matrix own;       /* the device's columns of the rest */
        Matrix own_wv;    /* gets the rows of [W V] that have the numbers of those columns */
    } on[MOST_DEVICES];
    Matrix boards[MOST_DEVICES]; /* one on each device, or one in pinned memory; cleared before the first
                                    panel */
    int board_count;
} SpreadPanel;

/* The width is 0 if there is none. A device's columns need padding rows and columns of zeros. A board is
 * INT64s. */
typedef struct {
    int64_t width, padding, work, board;
} SpreadSizes;

SpreadSizes sytrd_spread_sizes(const Call *call, Type type, int64_t n);
void sytrd_spread_panel(Call *call, const SpreadPanel *panel);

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
int64_t band_width(const Call *call);

/* The messages, which must be cleared, and the elements of work. */
int64_t chase_messages(const Call *call, int64_t n);
int64_t chase_work(const Call *call, int64_t n);

/* Sets d and e to the real T. */
void chase_bulges(Call *call, Band band, Matrix d, Matrix e, Matrix messages, Matrix work);

/* z needs this many rows of zeros below it, and its first row must be aligned to 16 bytes. */
enum { BULGE_PADDING = 192 };

/* The REAL64s of work. */
int64_t bulge_product_work(const Call *call, Type type, int64_t n);

/* z := Q z. It has less to do if it is told that z is the identity. */
void multiply_by_bulge_reflectors(Call *call, Band band, Matrix z, bool is_identity, Matrix work);

/* unpivoted_leaf.cu */

enum { UNPIVOTED_LEAF_ORDER = 64 };

/* a = L L^H, in the lower triangle. If info, an INT64, is zero and pivot i (from 1) is not positive, it
 * becomes before + i. */
void cholesky_leaf(Call *call, Matrix a, int64_t before, Matrix info);

/* a - S = L U, where each of the signs on the diagonal of S is opposite to that of its pivot's real part. */
void signed_lu_leaf(Call *call, Matrix a);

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

/* bisection.cu. The elements of d and e must be below 2^32, and the largest must not be far below 1. The
 * eigenvalues are REAL64s, and weighted has so many of them for each row. */
enum { WEIGHTED_ROW = 3 };

void weigh_rows(Call *call, Matrix d, Matrix e, Matrix weighted);

/* counts := the number of eigenvalues up to low, and up to high, as two INT64s. */
void count_eigenvalues(Call *call, Matrix weighted, double low, double high, Matrix counts);

/* The eigenvalues from number first on, in ascending order, to the precision of a type. */
void bisect(Call *call, Matrix weighted, Type precision, int64_t first, Matrix values);

/* to := factor values, within [least, most]. */
typedef struct {
    double factor, least, most;
} ValueRange;

void store_eigenvalues(Call *call, Matrix values, ValueRange range, Matrix to);

/* merge_spectra.cu and merge_vectors.cu. gpu/tree.h has the tree of divide and conquer. */

/* The merges at one depth. A row of a matrix of vectors holds only the columns of the row's own node. */
typedef struct {
    int depth;
    Matrix d, e;
    Matrix values;  /* of the halves and then of the nodes, as REAL64s in any order */
    Matrix halves;  /* their vectors */
    Matrix records; /* MERGE_RECORD REAL64s for each row */
} Merges;

enum { MERGE_RECORD = 18 };

/* Sets values and halves to those of the leaves. */
void tear_apart(Call *call, const Merges *merges);

/* Finds the nodes' eigenvalues. */
void merge_spectra(Call *call, const Merges *merges);

/* At the root: sorted := the values in ascending order, which is then that of the vectors too. */
void sort_spectrum(Call *call, const Merges *merges, Matrix sorted);

/* u := the nodes' vectors from number first on, in the basis of the halves' vectors. */
void form_merge_vectors(Call *call, const Merges *merges, int64_t first, Matrix u);

/* vectors := halves u, for small nodes. */
void multiply_small_merges(Call *call, const Merges *merges, Matrix u, Matrix vectors);

/* sytrf_panel.cu and sytrf_place.cu */

/* The columns that a panel evaluates for each pivot. */
enum { SYTRF_EVALUATIONS = 4 };

/* A panel starts at column *start, which is on the device, and stops at the first pivot that begins at or
 * after column stop. It sets start[1] to that column. Each matrix has all n rows, and is not used above top.
 */
typedef struct {
    Matrix a, ipiv, info;
    bool reversed; /* a is the caller's upper triangle */
    bool hermitian;
    Matrix start;
    int64_t top, stop;
    Matrix l, w;      /* the update that the rest of a is due, l w^H, filled up with zero columns */
    Matrix factors;   /* the panel's columns in LAPACK's format */
    Matrix evaluated; /* SYTRF_EVALUATIONS columns for each of l; marked unwritten */
    Matrix messages;  /* marked unwritten */
    Matrix positions; /* where the interchanges have taken each row */
    Matrix sources;   /* the column of evaluated behind each column of w */
} SytrfPanel;

/* The columns of l for a matrix of order n; less than 2 if the matrix is too large. */
int64_t sytrf_panel_width(const Call *call, Type type, int64_t n);
int64_t sytrf_panel_messages(const Call *call);

/* Chooses the pivots and computes the columns. Only reads a. */
void sytrf_panel(Call *call, const SytrfPanel *panel);

/* Stores the columns in a, makes the interchanges in the rest of it, and forms w. */
void sytrf_place(Call *call, const SytrfPanel *panel);

/* sytrs_steps.cu. The factors of sytrf are brought to the form P^T A P = L D L^H. */

typedef struct {
    Matrix a, ipiv;
    bool reversed, hermitian;
    Matrix pivots;      /* n by 2 INT32s: each row's partner in its interchange, and its place in its pivot */
    Matrix subdiagonal; /* of D */
} Ldl;

/* Fills in pivots, and moves D's subdiagonal out of a. ipiv must be well formed. */
void separate_pivots(Call *call, const Ldl *ldl);

/* Applies each interchange to the columns of L before its pivot. */
void interchange_in_l(Call *call, const Ldl *ldl);

/* b := op(P) b */
void interchange_rows(Call *call, const Ldl *ldl, Op op, Matrix b);

/* b := D^-1 b */
void divide_by_d(Call *call, const Ldl *ldl, Matrix b);

#ifdef __cplusplus
}
#endif

#endif
