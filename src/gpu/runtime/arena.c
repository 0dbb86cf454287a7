#include "arena.h"

#include <string.h>

#include "context.h"

enum { COLUMN_ALIGNMENT = 16, MATRIX_ALIGNMENT = 256 };

/* By the arenas of all contexts. */
static _Atomic uint64_t held[MOST_DEVICES];

Matrix scratch(Call *call, Type type, int64_t m, int64_t n)
{
    Arena *arena = &call->context->arena;
    Matrix a = {type, m, n, round_up(max(m, 1), COLUMN_ALIGNMENT), NULL};
    const int64_t bytes = a.ld * n * element_size(type);
    const uint64_t start = arena->used;

    /* The gap after each matrix is where the emulator catches an overrun. */
    arena->used += (uint64_t)round_up(bytes + 1, MATRIX_ALIGNMENT);
    if (arena->used <= arena->capacity) {
        a.data = arena->memory + start;
        device_mark(a.data, (size_t)bytes, true);
    }
    return a;
}

int64_t arena_limit(const Call *call)
{
    const uint64_t limit = call->context->arena.limit;
    return limit > INT64_MAX ? INT64_MAX : (int64_t)limit;
}

static Arena *arena_on(Call *call, int device)
{
    return &on_device(call, device)->context->arena;
}

void empty_arenas(Call *call)
{
    for (int i = 0; i < device_count(call); i++) {
        Arena *arena = arena_on(call, i);
        device_mark(arena->memory, arena->capacity, false);
        arena->used = 0;
    }
}

static void forget_arena(Arena *arena)
{
    held[arena->device] -= arena->capacity;
    *arena = (Arena){arena->device, .limit = arena->limit};
}

void free_arena(Arena *arena)
{
    if (arena->memory)
        device_free(arena->device, arena->memory);
    if (arena->pinned)
        pinned_free(arena->device, arena->pinned);
    forget_arena(arena);
}

/* CUDA and the programs keep some of the card, so an algorithm counts on three quarters. */
static uint64_t dependable_bytes(const Call *call)
{
    const uint64_t share = card(call)->memory_bytes / 4 * 3 / (uint64_t)devices_per_card(call);
    return (uint64_t)min(arena_limit(call), (int64_t)share);
}

static bool grow(Arena *arena, uint64_t needed)
{
    if (needed > arena->limit)
        return false;
    free_arena(arena);
    arena->capacity = needed;
    if (atomic_fetch_add(&held[arena->device], needed) + needed <= arena->limit)
        arena->memory = device_allocate(arena->device, needed);
    if (!arena->memory)
        forget_arena(arena);
    return arena->memory != NULL;
}

bool arena_grew(Call *call)
{
    uint64_t most = 0;
    bool was_short = false, has_room = true;

    for (int i = 0; i < device_count(call); i++) {
        Arena *arena = arena_on(call, i);
        const uint64_t needed = arena->used;

        most = needed > most ? needed : most;
        was_short |= needed > arena->capacity;
        has_room = has_room && (needed <= arena->capacity || grow(arena, needed));
    }
    if (!was_short)
        return false;
    empty_arenas(call);
    if (!has_room && !failed(call)) {
        first_context(call)->never_fits = most > dependable_bytes(call);
        fail(call, NO_MEMORY, NULL);
    }
    return !failed(call);
}

/* What is free may shrink before it is taken, and the program may want some of it. */
uint64_t arena_room(const Call *call)
{
    const Arena *arena = &call->context->arena;

    if (terms(call)->repeatable)
        return dependable_bytes(call);
    return (uint64_t)min(arena_limit(call), (int64_t)(arena->capacity + device_room(arena->device) / 8 * 7));
}

uint64_t measure_carving(Call *call)
{
    const uint64_t bytes = call->context->arena.used;
    empty_arenas(call);
    return bytes;
}

Matrix pinned_scratch(Call *call, Type type, int64_t m)
{
    Arena *arena = &call->context->arena;
    const uint64_t bytes = (uint64_t)(m * element_size(type));

    if (bytes > arena->pinned_bytes) {
        if (arena->pinned)
            pinned_free(arena->device, arena->pinned);
        arena->pinned = NULL;
        check(call, pinned_allocate(arena->device, &arena->pinned, bytes));
        arena->pinned_bytes = arena->pinned ? bytes : 0;
    }
    if (arena->pinned)
        memset(arena->pinned, 0, bytes);
    return (Matrix){type, m, 1, m, arena->pinned};
}

bool try_with_less_memory(Call *call)
{
    Outcome lack = NO_MEMORY;
    return (first_context(call)->never_fits || !terms(call)->repeatable) &&
           atomic_compare_exchange_strong(&first_context(call)->outcome, &lack, SOLVED);
}

void refuse_for_size(Call *call)
{
    first_context(call)->never_fits = true;
    fail(call, NO_MEMORY, NULL);
}
