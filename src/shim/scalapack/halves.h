/* A factorization that is too large to gather is split by halves, in place. Its parts are calls of their own:
 * the products are wide, and the small factorizations fit. Wider blocks of the distribution would not do
 * that, because ScaLAPACK factors a block column with level-2 BLAS. */
#ifndef HOIST_HALVES_H
#define HOIST_HALVES_H

#include "call.h"

/* Makes a distributed call of this serial routine, in the precision of the whole. */
typedef void CallPart(const GridCall *whole, int number, const Given *given);

/* It is the same on all ranks. */
bool has_halves(const GridCall *call);

/* Of a call that ScaLAPACK accepts. */
void factor_by_halves(const GridCall *call, CallPart *call_part);

#endif
