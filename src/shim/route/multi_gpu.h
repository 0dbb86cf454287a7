/* A call's time on several cards. */
#ifndef HOIST_MULTI_GPU_H
#define HOIST_MULTI_GPU_H

#include "contract/cards.h"
#include "model.h"

typedef struct {
    int devices;
    int64_t time, on_one;
} Scaling;

/* Several devices must gain clearly, and are the fewest that come near the best time. f is for one. A batch
 * has no problem. */
Scaling best_scaling(const Problem *problem, Cost cost, Forecast f, const ChosenCards *cards);

#endif
