/* Which cards the process uses. */
#ifndef HOIST_CARDS_H
#define HOIST_CARDS_H

#include "contract/module.h"

typedef struct {
    Devices devices; /* none if no card is usable */
    int usable;      /* the cards that the node's ranks share */
    int apart;       /* so many devices, from the first on, each have a card to themselves */
    bool are_linked;
    CardFacts facts;
} ChosenCards;

/* Those of HOIST_DEVICES, or else one of those that are like the first usable one. Each rank starts with the
 * next. */
ChosenCards choose_cards(const Backend *backend);

/* Whether one of the first count devices is on that card. */
bool has_card(const Devices *devices, int count, int number);

#endif
