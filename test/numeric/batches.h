/* Runs calls of one shape as a batch, through hoist.h. */
#ifndef HOIST_TEST_BATCHES_H
#define HOIST_TEST_BATCHES_H

#include "checks.h"
#include "support/batch_call.h"

/* How the arrays are given. A layout is any combination of these. */
enum { POINTERS = 1, ROW_MAJOR_A = 2, ROW_MAJOR_B = 4, NO_GAPS = 8, ON_DEVICE = 16, LAYOUTS = 32 };

/* The layouts go round, so each routine meets all of them among its variants. */
int next_layout(void);

/* HOIST_MODE=cpu tests the loop over the next LAPACK. */
bool batches_run_on_cpu(void);

/* Like start_case, but gels has a TAU. */
Call start_item(Shape shape, uint64_t seed);

/* Expects success on the right route, and leaves each item's results in its call. Returns the log's line. */
const char *run_as_batch(Call *calls, int count, int layout);

#endif
