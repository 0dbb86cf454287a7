#include "rehearsal.h"

#include "contract/host_matrix.h"
#include "shim/process/environment.h"

typedef struct {
    const GridCall *call;
    bool is_short;
} Comparison;

/* A float may have been rounded up from the length that it stands for. */
static void compare_lengths(void *comparison)
{
    Comparison *const c = comparison;
    const GridRoutine *const routine = c->call->routine;

    for (int i = 0; i < routine->count; i++) {
        const Arguments work = arguments_of(c->call, i);

        if (routine->items[i].role != ROLE_WORK || !work.at[ARRAY_AT])
            continue;
        const Type type = routine->items[i].elements == INTEGERS ? INT64 : real_type(routine->type);
        const double least =
            type == INT64 ? (double)integer(work, ARRAY_AT) : real_at(type, work.at[ARRAY_AT]);
        c->is_short |= (double)integer(work, LENGTH_AT) < least * (type == REAL32 ? 1 - 0x1p-24 : 1);
    }
}

Rehearsal rehearse(const GridCall *call)
{
    const GridRoutine *const routine = call->routine;
    const bool has_query =
        item_of_role(routine, ROLE_WORK) >= 0 || item_of_role(routine, ROLE_FLEXIBLE_WORK) >= 0;
    int64_t zero = 0, minus_one = -1;
    Given changed[MOST_ARGUMENTS];
    Comparison comparison = {call, false};

    if (is_pblas(routine))
        return ACCEPTED;
    for (int i = 0; i < routine->count; i++) {
        const Role role = routine->items[i].role;

        changed[i] = call->given[i];
        if (role == ROLE_WORK || role == ROLE_FLEXIBLE_WORK)
            changed[i].at[LENGTH_AT] = &minus_one;
        if (role == ROLE_ORDER && !has_query)
            changed[i].at[0] = &zero;
    }
    routine->call(call->next.function, changed);
    if (integer(arguments_of(call, routine->count - 1), 0) < 0)
        return REFUSED;
    in_default_environment(compare_lengths, &comparison);
    return comparison.is_short ? SHORT_OF_WORKSPACE : ACCEPTED;
}
