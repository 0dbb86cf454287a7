/* How calls from several threads share the devices. Each has a context of its own, and waits its turn for
 * that and for the multiprocessors that its kernels must have. */
#ifndef HOIST_SHARING_H
#define HOIST_SHARING_H

#include "context.h"

/* False if the host is out of memory. */
bool start_sharing(const Context *model, const Devices *devices);

/* Only a device's first context has copy threads. A call that is alone has all the devices and their memory.
 */
typedef enum { ANY_CONTEXT, FIRST_CONTEXT, ALONE } Need;

/* On the device with the fewest calls. NULL once stop_sharing has been called, and on a thread that has one
 * already. */
Context *take_context(Need need);
void return_context(Context *context);

/* Whether the first context has always been enough. */
bool has_one_context(void);

/* These two are for a caller that is ALONE. A team has the first so many devices. */
Team first_devices(int size);
void free_arenas(void);

/* For one thread, which then takes a context. Returns when there have been calls, and then none for that
 * long. */
void await_idling(int64_t milliseconds);

void sleep_for(int64_t milliseconds);

/* Lets the calls in progress on other threads finish. */
void stop_sharing(void);

/* Waits for the call's streams, and gives up what reserve_multiprocessors took. */
void release_multiprocessors(Call *call);
bool multiprocessors_are_wanted(const Call *call);

#endif
