/* The cards that a process uses. */
#ifndef HOIST_CONTRACT_CARDS_H
#define HOIST_CONTRACT_CARDS_H

#include "types.h"

enum { CARD_NAME_BYTES = 256, MOST_DEVICES = 8 };

/* The card of each logical device. All are of one model, and several devices may have the same. */
typedef struct {
    int count, cards[MOST_DEVICES];
} Devices;

/* What the cost model goes by. The rates are the most that the hardware has, in Gflop/s and GB/s. */
typedef struct {
    char name[CARD_NAME_BYTES];
    int64_t multiprocessors, single_rate, double_rate;
    int64_t link_rate; /* 0 if it is unknown */
    int64_t memory_bytes;
} CardFacts;

#endif
