/* Blocked Householder QR on the device. */
#ifndef HOIST_QR_H
#define HOIST_QR_H

#include "gpu/runtime/transfer.h"
#include "reflectors.h"

typedef struct {
    Matrix a; /* the columns to factor, and after them any that are only multiplied by Q^H */
    Matrix tau;
    Matrix t;     /* each panel's triangular factor, in its columns */
    Matrix saved; /* each panel's triangle of R, while V's ones and zeros take its place */
    Matrix messages;
    ReflectorWork foreground, background;
} Qr;

typedef struct {
    Type type;
    int64_t m, n, reflectors;
    int64_t width;  /* of a panel */
    int64_t widest; /* of the matrices that the reflectors are applied to */
} QrShape;

int64_t qr_panel_width(int64_t m, int64_t reflectors);

/* The same, but a large tall matrix has several panels, so that its transfers overlap them. */
int64_t qr_overlapping_width(int64_t m, int64_t reflectors);

Qr carve_qr(Call *call, QrShape shape);

/* Around a padded matrix that has its memory already. */
Qr carve_qr_in(Call *call, Matrix a, QrShape shape);

/* Whether they exceed MOST_ROW_GRADING. work is two INT32s. */
bool has_graded_rows(Call *call, Matrix a, Matrix work);
void narrow_panels(Qr *qr);

/* For a driver that updates the panels itself: the first comes once, and the second factors the panel at
 * column j. V stays in qr->a with its ones and zeros. */
void prepare_qr(Call *call, const Qr *qr);
void qr_factor_columns(Call *call, const Qr *qr, int64_t j);

/* Factors qr->a, and downloads its first host.cols columns to host in LAPACK's format. With must_upload,
 * these columns come from host too, while the first ones are already being factored. A host without rows gets
 * nothing. */
void qr_factor(Call *call, const Qr *qr, HostMatrix host, bool must_upload);

/* It gets each run of columns that has arrived before anything changes them, and may scale them. After the
 * last, it may end the factorization. */
typedef struct {
    void (*take)(Call *call, Matrix run, void *data);
    bool (*accept)(Call *call, void *data);
    void *data;
} Inspector;

/* The same with must_upload, but the two hosts may differ. If the matrix is not accepted, it returns false,
 * and has downloaded nothing. */
bool qr_factor_inspected(Call *call, const Qr *qr, HostMatrix from, HostMatrix to,
                         const Inspector *inspector);

/* Factors the first tau.rows columns of a, a block of qr->a, as one panel, and applies their Q^H to the rest.
 */
void qr_factor_panel(Call *call, const Qr *qr, Matrix a, Matrix tau);

/* c := Q c, for a padded c. It overwrites R on the device. */
void qr_multiply(Call *call, const Qr *qr, Matrix c);

#endif
