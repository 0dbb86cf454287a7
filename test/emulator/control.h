/* How a test breaks, fills and inspects the emulated card. It is the file that HOIST_TEST_CONTROL names, so
 * it outlasts a worker. Its fields are read and written atomically. */
#ifndef HOIST_TEST_CONTROL_H
#define HOIST_TEST_CONTROL_H

#include <stdint.h>

enum { SHOWN_DEVICES = 8 };

typedef enum {
    NO_FAULT,
    ALLOCATION_FAULT, /* of device or pinned memory, a stream, an event or a handle */
    COPY_FAULT,       /* or a fill */
    LAUNCH_FAULT,     /* of a kernel or a product */
    CRASH,      /* any of those was queued but does not run, nor does a later one, and every wait fails */
    CORRUPTION, /* a copy silently changes a column */
    SIGNAL,     /* the victim gets one when any of those is queued, and when it runs */
} Fault;

typedef struct {
    int64_t fault, spared;  /* it strikes once, after that many operations of its kind */
    int64_t victim, signal; /* without a victim, it is the worker */
    int64_t is_crowded;     /* other processes have all the memory that is free */

    int64_t worker; /* the last that has started */
    int64_t device_bytes[SHOWN_DEVICES];
    int64_t resources; /* allocations of all kinds */
} EmulatorControl;

#define PEEK(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define POKE(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)

#endif
