/* Blocked Householder QR on the device, for geqrf and gels. */
#ifndef HOIST_QR_H
#define HOIST_QR_H

#include "reflectors.h"
#include "transfer.h"

typedef struct {
    Matrix a; /* the columns to factor, and after them any that are only multiplied by Q^H */
    Matrix tau;
    Matrix t;     /* each panel's triangular factor, in its columns */
    Matrix saved; /* each panel's triangle of R, while V's ones and zeros take its place */
    Matrix words;
    ReflectorWork foreground, background;
} Qr;

/* For an m by n matrix with the given reflectors, which are applied to at most widest columns at once. */
Qr carve_qr(Call *call, Type type, int64_t m, int64_t n, int64_t reflectors, int64_t widest);

/* A padded matrix, such as reflectors can be applied to, with undefined contents. */
Matrix carve_padded(Call *call, Type type, int64_t m, int64_t n);
void clear_padding(Call *call, Matrix a);

/* Factors qr->a, and downloads its first host.cols columns to host in LAPACK's format. With must_upload,
 * these columns come from host too, while the first ones are already being factored. */
void qr_factor(Call *call, const Qr *qr, HostMatrix host, bool must_upload);

/* c := Q c, for a padded c. It overwrites R on the device. */
void qr_multiply(Call *call, const Qr *qr, Matrix c);

#endif
