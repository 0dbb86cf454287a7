/* The pieces of transfers, on their way between the program, the slots and the card. */
#ifndef HOIST_PIECES_H
#define HOIST_PIECES_H

#include "port.h"

typedef struct {
    bool has_moved;
    bool needs_program;
    Event *event; /* the first that it needs of the card, or NULL */
    int device;
} Progress;

/* Does all that can be done without a wait. The port's lock is held. */
Progress advance(Port *port);

#endif
