#include "summary.h"

#include <stdatomic.h>
#include <string.h>

static Row *find_row(Row *list, const char *routine)
{
    while (list && list->routine != routine && strcmp(list->routine, routine) != 0)
        list = list->older;
    return list;
}

/* Inner rows leave room for all of the program's own. */
Row *row_for(Summary *s, Row *outer, const char *routine)
{
    enum { MOST_ROUTINES = 512 };
    Row *_Atomic *const list = outer ? &outer->inner : &s->routines;
    Row *newest = *list, *row = find_row(newest, routine);

    if (row || s->row_count >= MOST_ROWS - (outer ? MOST_ROUTINES : 0))
        return row;
    const int64_t number = s->row_count++;
    if (number >= MOST_ROWS)
        return NULL;
    s->rows[number].routine = routine;
    do
        s->rows[number].older = newest;
    while (!atomic_compare_exchange_weak(list, &newest, &s->rows[number]) &&
           !(row = find_row(newest, routine)));
    return row ? row : &s->rows[number];
}

static void raise_to(_Atomic int64_t *largest, int64_t value)
{
    for (int64_t old = *largest; old < value && !atomic_compare_exchange_weak(largest, &old, value);)
        continue;
}

void widen_range(Row *row, const char *name, int64_t least, int64_t most)
{
    for (SizeRange *range = row->sizes; range < row->sizes + MOST_FIELDS; range++) {
        const char *taken = range->name;

        if ((!taken && atomic_compare_exchange_strong(&range->name, &taken, name)) ||
            strcmp(taken, name) == 0) {
            raise_to(&range->most, most);
            raise_to(&range->below_limit, INT64_MAX - max(least, 0));
            return;
        }
    }
}

void add_library(Summary *s, const char *file, const char *vendor, int64_t threads)
{
    for (const UsedLibrary *known = s->libraries; known < s->libraries + MOST_LIBRARIES; known++)
        if (known->vendor && strcmp(known->file, file) == 0)
            return;

    const int64_t number = s->library_count++;
    if (number >= MOST_LIBRARIES)
        return;
    snprintf(s->libraries[number].file, sizeof s->libraries[number].file, "%s", file);
    s->libraries[number].threads = threads;
    s->libraries[number].vendor = vendor;
}

static bool comes_before(const Row *a, const Row *b)
{
    const int64_t of_a = plus(a->gpu_time, a->cpu_time), of_b = plus(b->gpu_time, b->cpu_time);
    return of_a != of_b ? of_a > of_b : strcmp(a->routine, b->routine) < 0;
}

const Row *next_row(const Row *list, const Row *after)
{
    const Row *next = NULL;

    for (const Row *row = list; row; row = row->older)
        if ((!after || comes_before(after, row)) && (!next || comes_before(row, next)))
            next = row;
    return next;
}

int64_t saved_time(const Summary *s)
{
    return s->offloaded.predicted - s->offloaded.time;
}

int64_t missed_saving(const Summary *s)
{
    return s->missed.time - plus(s->missed.predicted, times(s->starts, STARTUP_COST));
}
