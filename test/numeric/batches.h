/* Runs calls of one shape as a batch, through hoist.h. */
#ifndef HOIST_TEST_BATCHES_H
#define HOIST_TEST_BATCHES_H

#include <hoist.h>

#include "checks.h"

/* The program is not linked to hoist, which is preloaded. */
#pragma weak hoist_geqrf_batch
#pragma weak hoist_orgqr_batch
#pragma weak hoist_ormqr_batch
#pragma weak hoist_gels_batch
#pragma weak hoist_sytrf_batch
#pragma weak hoist_hetrf_batch
#pragma weak hoist_sytrs_batch
#pragma weak hoist_hetrs_batch
#pragma weak hoist_sytrd_batch
#pragma weak hoist_status_text

/* How the arrays are given. A layout is any combination of these. */
enum { POINTERS = 1, ROW_MAJOR_A = 2, ROW_MAJOR_B = 4, NO_GAPS = 8, ON_DEVICE = 16, LAYOUTS = 32 };

bool has_batch(Routine routine);

/* HOIST_MODE=cpu tests the loop over the next LAPACK. */
bool batches_run_on_cpu(void);

/* Like start_case, but gels has a TAU. */
Call start_item(Shape shape, uint64_t seed);

/* Expects success on the right route, and leaves each item's results in its call. */
void run_as_batch(Call *calls, int count, int layout);

#endif
