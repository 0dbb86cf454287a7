/* What a Record's lay_out and prepare are made of. */
#ifndef HOIST_INPUT_H
#define HOIST_INPUT_H

#include "call.h"

#define NOTHING ((Region){0})

/* The sizes are the view's. */
void lay_out(Call *call, Slot slot, bool adjoint, Region read, Region written);
void lay_out_in_place(Call *call, Slot slot, bool adjoint, Region region);

/* The first count elements of a vector. */
void lay_out_results(Call *call, Slot slot, int length, int count);

/* One that LAPACK has run on random input, for its factors. Its input's A goes to the call's FACTORED, if it
 * has that. */
Call produce_factors(Call *call, Shape shape, uint64_t *state);

#endif
