/* The items of a batch. */
#ifndef HOIST_ITEMS_H
#define HOIST_ITEMS_H

#include "contract/batch.h"

/* Sets the shapes and the uses of the arrays from the problem. Returns whether its sizes fit each other. */
bool lay_out_batch(Batch *batch);

#endif
