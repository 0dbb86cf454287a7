/* The R of a tall matrix, which is decomposed in its place. */
#ifndef HOIST_QR_FIRST_H
#define HOIST_QR_FIRST_H

#include "decomposition.h"

typedef struct {
    double unit; /* by which A has been divided */
    bool is_graded;
} Sizes;

/* Uploads and factors A, and copies R to the core. b becomes Q^H b, if the shape has one. It stops at a
 * graded A if the shape has two stages. */
Sizes load_r(Call *call, const Decomposition *w, Matrix b);

#endif
