/* The exported symbols of every routine. */
#include "symbols.h"

#include "gemm_batch.h"
#include "routines/numbers.h"
#include "shim/clients/trampoline.h"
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

#define DETOURS(name, member)                                                                                \
    {{(Function)narrow_##name, &own_narrow_##name member}, {(Function)wide_##name, &own_wide_##name member}},
#define DETOURS_FORTRAN(name) DETOURS(name, )
#define DETOURS_FORTRAN_AND_C(name) DETOURS(name, .symbol)
#define DETOURS_MADE_OF_GEMM DETOURS_FORTRAN_AND_C
#define DETOURS_IN_R(name)

#undef PRECISION
#undef ROUTINE
#define PRECISION(interface, symbol, ...) DETOURS_##interface(symbol)
#define ROUTINE EACH_PRECISION

const Detours detours[] = {
#include "routines/routines.def"
    {{0}, {0}}};
