/* The start files make every object call a hook before its constructors, if anything defines that. hoist
 * does. */
#ifndef HOIST_LOADS_H
#define HOIST_LOADS_H

#include <stdbool.h>
#include <stdint.h>

/* One more than the calls of the hook. */
extern __attribute__((visibility("hidden"))) _Atomic uint64_t load_count;

/* The hook's further work, for the object that has called it. */
void note_load(const void *object);

/* Whether this object has called it, and so would again if it were loaded anew. */
bool is_counted(const void *object);

#endif
