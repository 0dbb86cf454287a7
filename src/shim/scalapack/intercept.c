/* The life of a distributed call. Ranks differ in their profiles, cards, memory and arguments, and one that
 * chose another route than the others would hang the job. So a rank decides alone only by the fixed
 * threshold. */
#include "intercept.h"

#include <errno.h>

#include "halves.h"
#include "rehearsal.h"
#include "shim/abi/intercept.h"
#include "solve.h"
#include "wide_blocks.h"

/* ScaLAPACK's own updates are one block wide, and stay below it. */
enum { LEAST_GRID_ORDER = 256 };

static bool is_large(const GridCall *call)
{
    for (int i = 0; i < call->routine->count; i++)
        if (call->routine->items[i].role == ROLE_ORDER &&
            integer(arguments_of(call, i), 0) < LEAST_GRID_ORDER)
            return false;
    return true;
}

static bool is_left_alone(const GridRoutine *routine)
{
    return is_pblas(routine) && config()->leaves_blas;
}

/* A rank whose settings forbid an offload still votes on a large call. */
static GridOutcome try_gpu(GridCall *call)
{
    const bool is_off = config()->mode == MODE_CPU || is_left_alone(call->routine);

    if (call->next.width == WIDTH_UNKNOWN)
        return (GridOutcome){.route.reason = REASON_UNKNOWN_WIDTH};
    if ((is_off || config()->mode == MODE_AUTO) && !is_large(call))
        return (GridOutcome){.route.reason = is_off ? REASON_FORCED : REASON_SMALL};
    if (!find_grid(call->next.function, call->next.width, context_of(call), &call->grid))
        return (GridOutcome){.route.reason = REASON_INVALID};

    const Election election = elect(call, is_off ? REASON_FORCED : describe_on_grid(call));
    return election.objection != REASON_NONE ? (GridOutcome){.route.reason = election.objection}
                                             : solve_on_root(call, &election);
}

static void call_part(const GridCall *whole, int number, const Given *given)
{
    GridRoutine *const *part = grid_routines;

    while ((*part)->number != number || (*part)->type != whole->routine->type)
        part++;
    intercept_on_grid(*part, given, whole->caller);
}

static void leave_to_scalapack(const GridCall *call, GridOutcome outcome)
{
    if (outcome.route.reason == REASON_MEMORY && has_halves(call)) {
        if (rehearse(call) == ACCEPTED)
            factor_by_halves(call, call_part);
    } else if (outcome.widens) {
        forward_with_wide_blocks(call);
    } else {
        call->routine->call(call->next.function, call->given);
    }
}

void intercept_on_grid(GridRoutine *routine, const Given *given, const void *caller)
{
    const int caller_errno = errno;
    const bool is_recorded = is_watched(config()) && !is_left_alone(routine);
    const Watch watch = is_recorded ? start_of_call(routine->name, true) : (Watch){0};
    GridCall call;

    call.routine = routine;
    call.given = given;
    call.caller = caller;
    call.next = next_scalapack(&routine->symbol, caller);

    const GridOutcome outcome = try_gpu(&call);
    errno = caller_errno;
    if (!outcome.is_answered)
        leave_to_scalapack(&call, outcome);

    if (is_recorded) {
        Record record = {routine->name, .route = outcome.route, .next = &call.next};
        if (call.next.width != WIDTH_UNKNOWN)
            list_global_fields(&call, &record);
        end_of_call(watch, &record);
    }
}
