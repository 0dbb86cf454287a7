/* The exported symbols of every routine. */
#include "symbols.h"

#include "gemm_batch.h"
#include "routines/numbers.h"
#include "stubs.h"

#include "routines/routines.def"

const Routine *const trsen_routines[] = {[REAL32] = &routine_strsen,
                                         [REAL64] = &routine_dtrsen,
                                         [COMPLEX64] = &routine_ctrsen,
                                         [COMPLEX128] = &routine_ztrsen};

GEMM_BATCH_STUB(s)
GEMM_BATCH_STUB(d)
GEMM_BATCH_STUB(c)
GEMM_BATCH_STUB(z)
