/* How the calls of all threads and programs share the devices. Each has contexts of its own, and waits its
 * turn to run, and for the multiprocessors that its kernels must have. */
#ifndef HOIST_SHARING_H
#define HOIST_SHARING_H

#include "context.h"

void start_sharing(const Context *model, const Devices *list);

/* On the device with the fewest calls. A call that is alone may have any number of devices, from the first
 * on. The team is empty if the host is out of memory. */
Team take_turn(Port *port, int size, bool is_alone);
void end_turn(const Team *team);

/* The same for work that needs no context. */
void take_bare_turn(bool is_alone);
void end_bare_turn(void);

/* Between these two, a call keeps only its memory, and may do nothing but finish transfers. */
void step_aside(Call *call);
void step_back(Call *call);

/* Whether one context has always been enough. */
bool has_one_context(void);

/* For a caller that is alone. It frees those of its team, which may be NULL, and of the contexts that no call
 * has. */
void free_arenas(const Team *own);

/* For one thread, which then takes a turn. Returns when there have been calls, and then none for that long.
 */
void await_idling(int64_t milliseconds);

void sleep_for(int64_t milliseconds);

/* Waits for the call's streams, and gives up what reserve_multiprocessors took. */
void release_multiprocessors(Call *call);

#endif
