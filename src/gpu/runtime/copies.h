/* Copies and fills in device memory, queued on a call's stream. */
#ifndef HOIST_COPIES_H
#define HOIST_COPIES_H

#include "call.h"

void copy(Call *call, Matrix from, Matrix to);
void clear(Call *call, Matrix a);

/* Sets every bit. Kernels that poll a value take this NaN to mean that it has not been written yet. */
void mark_unwritten(Call *call, Matrix a);

#endif
