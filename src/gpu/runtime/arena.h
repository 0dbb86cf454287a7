/* Device memory: one allocation, kept between calls, from which a call takes all that it needs at its start.
 * One function both sizes and carves a workspace: driver.c calls it again once the arena has grown. */
#ifndef HOIST_ARENA_H
#define HOIST_ARENA_H

#include "call.h"

/* An m by n matrix with undefined contents, whose columns begin on multiples of 16 elements. It has no memory
 * if the arena is too small. */
Matrix scratch(Call *call, Type type, int64_t m, int64_t n);

/* True if an arena of the call's was too small, and they are now empty and large enough. If there is no such
 * memory, the call fails. */
bool arena_grew(Call *call);

/* For trying out sizes: how much the call's arena could grow to, and how much has been carved. The second
 * empties it. For a repeatable call, the first does not depend on what is free. */
uint64_t arena_room(const Call *call);
uint64_t measure_carving(Call *call);

/* A column of zeros in host memory, for the kernels of all devices. A call can take one, once its arenas have
 * grown. */
Matrix pinned_scratch(Call *call, Type type, int64_t m);

/* Fails a call that no amount of free memory would help. */
void refuse_for_size(Call *call);

/* If the call has failed for want of memory, this lets it start again with an algorithm that needs less, and
 * returns true. A repeatable call may do so only if it never fits. */
bool try_with_less_memory(Call *call);

/* HOIST_MEMORY, in bytes. It holds for the arenas of a device's contexts together. */
int64_t arena_limit(const Call *call);

void empty_arenas(Call *call);
typedef struct Arena Arena;

void free_arena(Arena *arena);

#endif
