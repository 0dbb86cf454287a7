/* Copies between the caller's arrays and a pinned buffer. */
#ifndef HOIST_PACK_H
#define HOIST_PACK_H

#include "host_matrix.h"

/* Element (i, j) belongs to a piece if i - j >= diagonal. The others are neither read nor written on the
 * host. */
#define NO_DIAGONAL (INT64_MIN / 2)

/* Puts zeros in place of the other elements. False if there is a NaN or an infinity. */
bool pack(HostMatrix from, Matrix to, int64_t diagonal);

void unpack(Matrix from, HostMatrix to, int64_t diagonal);

#endif
