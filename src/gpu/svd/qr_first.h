/* The R of a tall matrix, which is decomposed in its place. */
#ifndef HOIST_QR_FIRST_H
#define HOIST_QR_FIRST_H

#include "gpu/qr/qr.h"

typedef struct {
    HostMatrix a;
    Qr qr; /* It may have fewer rows than A, and has a further column for each of B's that Q^H multiplies. */
    Matrix r;
    Matrix exponents;     /* two INT32s */
    Matrix row_exponents; /* two for all rows together, and one for each */
    bool stops_if_graded;
} QrFirst;

typedef struct {
    double unit; /* by which A has been divided */
    bool is_graded;
} Sizes;

/* Uploads and factors A, copies R to r, and multiplies b. */
Sizes load_r(Call *call, const QrFirst *w, Matrix b);

#endif
