/* From a problem to the drivers that can solve it. */
#ifndef HOIST_ALGORITHMS_H
#define HOIST_ALGORITHMS_H

#include "gpu/runtime/driver.h"

/* The last two may be NULL. */
typedef struct {
    const Driver *on_one, *multi_gpu, *out_of_core;
} Choices;

Choices choices_for(const Problem *problem);

#endif
