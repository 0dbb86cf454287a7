/* The launchers of the kernels of QR. */
#ifndef HOIST_QR_KERNELS_H
#define HOIST_QR_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* sum_parts.cu. parts is several matrices of the shape of sum, side by side. */

void sum_parts(Call *call, Matrix parts, Matrix sum);

/* product := t^H (the sum of the parts), for upper triangular t of an order up to QR_LEAF_COLUMNS. */
void sum_parts_and_multiply(Call *call, Matrix parts, Matrix t, Matrix product);

/* thin_products.cu */

enum { THIN_COLUMNS = 8 };

/* products := V^H C. V has up to THIN_COLUMNS, and neither is empty. */
void thin_products(Call *call, Matrix v, Matrix c, Matrix products);

/* merge_factors.cu */

/* Each of these matrices is a row of square blocks, as high as they are wide, of which the last may be cut
 * short. From the triangular factors in given, which may be a row of taus, this forms the larger ones in
 * merged. gram has V^H V in blocks that are larger still, or as large; each size divides the next. work is
 * shaped like merged. */
void merge_factors(Call *call, Matrix given, Matrix gram, Matrix merged, Matrix work);

/* triangular_factors.cu */

/* The same from the taus, for blocks of one size in gram and t, and much faster. */
void form_triangular_factors(Call *call, Matrix tau, Matrix gram, Matrix t);

/* register_leaf.cu and memory_leaf.cu */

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

/* For leaves of up to m rows. */
int64_t qr_leaf_messages(int64_t m);

int64_t qr_register_leaf_rows(Type type);
void qr_register_leaf(Call *call, const QrLeaf *leaf);
void qr_memory_leaf(Call *call, const QrLeaf *leaf);

__END_DECLS

#endif
