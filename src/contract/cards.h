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

typedef struct {
    Devices devices; /* none if no card is usable */
    int usable;      /* the cards that the node's ranks share */
    int apart;       /* so many devices, from the first on, each have a card to themselves */
    bool are_linked;
    CardFacts facts;
} ChosenCards;

/* Whether one of the first count devices is on that card. */
static inline bool has_card(const Devices *devices, int count, int number)
{
    for (int i = 0; i < count; i++)
        if (devices->cards[i] == number)
            return true;
    return false;
}

#endif
