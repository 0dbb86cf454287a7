/* PBLAS moves panels of as many columns as PILAENV says, whatever the matrices' own blocks are. That is 32,
 * and local products of that depth gain nothing on a card. */
#ifndef HOIST_WIDE_BLOCKS_H
#define HOIST_WIDE_BLOCKS_H

#include "call.h"

bool gains_from_wide_blocks(const GridCall *call);

/* All ranks must do the same. */
void forward_with_wide_blocks(const GridCall *call);

#endif
