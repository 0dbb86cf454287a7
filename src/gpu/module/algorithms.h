/* From a problem to the records that can solve it. */
#ifndef HOIST_ALGORITHMS_H
#define HOIST_ALGORITHMS_H

#include "gpu/runtime/driver.h"

/* The last two may be NULL. */
typedef struct {
    const Algorithm *algorithm;
    const Driver *multi_gpu, *out_of_core;
} Choices;

Choices choices_for(const Problem *problem);

#endif
