/* What the eigensolvers on one device and on several have in common.
 *
 * With B = L L^H, a generalized problem is the standard one for C, and its vectors x follow from C's y:
 *
 *     type 1   A x = w B x   C = L^-1 A L^-H   x = L^-H y
 *     type 2   A B x = w x   C = L^H A L       x = L^-H y
 *     type 3   B A x = w x   C = L^H A L       x = L y
 */
#ifndef HOIST_GENERALIZED_H
#define HOIST_GENERALIZED_H

#include "contract/host_matrix.h"
#include "gpu/runtime/call.h"

/* A or B as a lower triangle, and the first columns of Z in the same order of rows. */
HostMatrix lower_view(const Problem *p, const char *name);
HostMatrix vectors_view(const Problem *p, int64_t count);

/* That the problem may find. */
int64_t most_vectors(const Problem *p);

/* Uploads B and A. Unless it returns an INFO, l is then L, and a is C. With UPLO = U, C is reversed, so
 * that it is reduced from its last column, as LAPACK's is. info is an INT64. */
int64_t load_standard_form(Call *call, const Problem *p, Matrix l, Matrix a, Matrix info);

/* From eigenvectors of the matrix that was reduced to those that vectors_view takes. */
void finish_vectors(Call *call, const Problem *p, Matrix l, Matrix y);

#endif
