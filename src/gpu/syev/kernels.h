/* The launchers of the kernels of the eigensolvers. */
#ifndef HOIST_SYEV_KERNELS_H
#define HOIST_SYEV_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* signs.cu */

/* Of eigenvectors, whose rows may be in the reverse of the caller's order. */
void choose_signs(Call *call, Matrix z, bool upside_down);

/* Of singular vectors. Each of the partners, which may have no columns, turns with its column of z. */
void choose_signs_in_pairs(Call *call, Matrix z, Matrix partners);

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

/* merge_spectra.cu and merge_vectors.cu. tree.h has the tree of divide and conquer. */

typedef enum { EIGENVECTORS, RIGHT_VECTORS, LEFT_VECTORS } VectorKind;

/* The merges at one depth. A row of a matrix of vectors holds only the columns of the row's own node. */
typedef struct {
    int depth;
    VectorKind kind;
    Matrix d, e;
    Matrix values;  /* of the halves and then of the nodes, as REAL64s in any order */
    Matrix halves;  /* their vectors */
    Matrix records; /* MERGE_RECORD REAL64s for each row */
} Merges;

enum { MERGE_RECORD = 20 };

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

__END_DECLS

#endif
