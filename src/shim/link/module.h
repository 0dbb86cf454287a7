/* The GPU module, which is opened at the first offload. */
#ifndef HOIST_MODULE_H
#define HOIST_MODULE_H

#include "cards.h"
#include "shim/process/reason.h"

/* Takes a problem or a batch. Returns REASON_NONE and sets *result, or returns why the module cannot be
 * asked. */
Reason module_run(const Problem *problem, const Batch *batch, Terms terms, Result *result);

/* It starts the module too. NULL if there is no card to use. */
const ChosenCards *module_cards(void);

#endif
