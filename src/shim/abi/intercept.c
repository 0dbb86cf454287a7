/* The life of a call: find the next LAPACK, describe the call, choose a route, take it, and log it. */
#include "intercept.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "convert.h"
#include "offload.h"
#include "shim/host/host_signs.h"
#include "shim/process/config.h"
#include "shim/process/environment.h"
#include "shim/report/log.h"
#include "shim/route/policy.h"

/* From 2^24 on, a float may have been rounded down from the size that it stands for. Its bits are ordered as
 * its value is. */
static void round_up_float(void *work)
{
    const uint32_t least_inexact = (127 + 24) << 23;
    uint32_t bits;

    memcpy(&bits, work, sizeof bits);
    bits += bits >= least_inexact;
    memcpy(work, &bits, sizeof bits);
}

void call_next(const Routine *routine, const Next *next, void *const *arguments)
{
    if (next->width == next->library_width)
        routine->call(next->function, arguments);
    else
        call_converted(routine->variant, routine->name, routine->call, next->function,
                       (Arguments){arguments, next->width});
}

typedef struct {
    const Routine *routine;
    Next next;
    void *arguments[MOST_ARGUMENTS];
} Query;

static void ask(void *argument)
{
    const Query *query = argument;
    call_next(query->routine, &query->next, query->arguments);
}

/* The optimal lengths are the next LAPACK's, because a later call that relies on them may be forwarded. A
 * query for one gives them all. syevr's divides by zero, to see whether that works. */
static void set_optimal_work(const Routine *routine, Next next, void *const *arguments)
{
    const Description *d = routine->variant.description;
    const int lwork = parameter_of_kind(d, KIND_LENGTH);
    int64_t minus_one = -1, ignored = 0; /* -1 has the same bytes in either width */
    Query query = {routine, .next = next};

    if (lwork < 0)
        return;
    memcpy((void *)query.arguments, (const void *)arguments, (size_t)d->count * sizeof *arguments);
    query.arguments[lwork] = &minus_one;
    query.arguments[parameter_of_kind(d, KIND_INFO)] = &ignored;
    in_default_environment(ask, &query);
    for (int i = lwork; i < d->count && real_type(routine->variant.type) == REAL32; i++)
        if (d->parameters[i].kind == KIND_LENGTH && has_parameter(routine->variant, i) &&
            d->parameters[i - 1].elements != INTEGERS)
            round_up_float(arguments[i - 1]);
}

/* Sets the results that are no operands. */
static void finish(const Routine *routine, const Problem *problem, Next next, void *const *arguments,
                   Result result)
{
    const Description *d = routine->variant.description;
    const Arguments given = {arguments, next.width};

    set_optimal_work(routine, next, arguments);
    for (int i = 0; i < d->count; i++) {
        const Parameter *parameter = &d->parameters[i];

        if (parameter->fill)
            parameter->fill(given, i, problem, result.found);
        if (parameter->kind == KIND_FOUND || parameter->kind == KIND_INFO)
            set_integer(given, i, 0, parameter->kind == KIND_FOUND ? result.found : result.info);
    }
}

Watch start_of_call(const char *routine, bool has_inner_calls)
{
    const Config *settings = config();

    return (Watch){is_watched(settings) ? now() : 0,
                   is_reporting(settings) ? enter_call(routine, has_inner_calls) : (Visit){0}};
}

void end_of_call(Watch watch, Record *record)
{
    const Config *settings = config();
    const int kept_errno = errno;

    if (record && is_watched(settings))
        record->nanoseconds = now() - watch.start;
    if (record && settings->log)
        log_call(record);
    if (is_reporting(settings))
        leave_call(watch.visit, record);
    errno = kept_errno;
}

/* No lock is held while the next LAPACK runs: it may call hoist again, or leave through XERBLA. */
static Route take_best_route(const Invocation *call, const Problem *problem)
{
    const Routine *const routine = call->routine;
    const Next *const next = &call->next;
    const int caller_errno = errno;
    const Description *d = routine->variant.description;
    Route route = choose_route(config()->mode, problem, d->cost(problem), next->library);
    const HostSteps *const steps = &host_steps[problem->routine];
    const int64_t zeros = route.gpu && steps->spare_zeros ? steps->spare_zeros(problem) : 0;
    int64_t *const spare = zeros > 0 ? calloc((size_t)zeros, sizeof *spare) : NULL;
    const Reason objection = zeros > 0 && !spare          ? REASON_MEMORY
                             : route.gpu && steps->object ? steps->object(call, problem)
                                                          : REASON_NONE;

    if (objection != REASON_NONE)
        route = (Route){.reason = objection, .chooses_signs = route.chooses_signs};
    const Result result = route.gpu ? offload(routine->name, problem, NULL, &route) : (Result){0};
    double *const for_signs = !route.gpu && route.chooses_signs ? prepare_host_signs(problem) : NULL;

    errno = caller_errno;
    if (route.gpu) {
        finish(routine, problem, *next, call->arguments, result);
        if (steps->complete)
            steps->complete(call, problem, spare);
    }
    free(spare);
    if (route.gpu)
        return route;
    enter_lapack(&route);
    call->forward(call);
    leave_lapack(&route);
    if (route.chooses_signs)
        choose_host_signs(d, problem, (Arguments){call->arguments, next->width}, for_signs);
    return route;
}

/* Beside such a call, even to describe it would take a noticeable time. */
static bool is_tiny(const Routine *routine, Arguments arguments)
{
    int64_t all = 0;

    for (uint32_t rest = routine->sizes; rest; rest &= rest - 1)
        all |= integer(arguments, __builtin_ctz(rest));
    return all < LEAST_ORDER;
}

void list_fields(const Description *d, Arguments arguments, Record *record)
{
    static const Kind shown[] = {KIND_SIZE, KIND_CHOICE, KIND_LETTER};

    for (const Kind *kind = shown; kind < shown + sizeof shown / sizeof *shown; kind++)
        for (int i = 0; i < d->count; i++) {
            const Parameter *parameter = &d->parameters[i];
            if (parameter->kind == *kind && record->field_count < MOST_FIELDS)
                record->fields[record->field_count++] = (Field){
                    parameter->name, *kind == KIND_LETTER ? letter(arguments, i) : integer(arguments, i),
                    *kind == KIND_LETTER};
        }
}

/* Its frame is large, and a tiny call needs none of it. */
__attribute__((noinline)) void route_call(const Invocation *call, bool may_gain)
{
    const Routine *const routine = call->routine;
    const Arguments given = {call->arguments, call->next.width};
    const bool is_readable = given.width != WIDTH_UNKNOWN;
    Request request;
    Route route = {.reason = is_readable ? reason_for(describe(routine->variant, given, &request))
                                         : REASON_UNKNOWN_WIDTH};
    const Watch watch = start_of_call(routine->name, route.reason != REASON_INVALID);

    if (route.reason == REASON_SMALL && may_gain)
        route = take_best_route(call, &request.problem);
    else
        call->forward(call);
    if (is_watched(config())) {
        Record record = {routine->name, .route = route, .next = &call->next};
        if (is_readable)
            list_fields(routine->variant.description, given, &record);
        end_of_call(watch, &record);
    }
}

static void forward(const Invocation *call)
{
    call_next(call->routine, &call->next, call->arguments);
}

void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller)
{
    const int caller_errno = errno;
    const Config *settings = config();
    const Next next = next_lapack(symbol, caller);

    if (next.is_assumed)
        confirm_narrow_integers(routine->variant, routine->name, arguments, caller, next.function);
    errno = caller_errno;

    const bool may_gain =
        settings->mode != MODE_AUTO || !is_tiny(routine, (Arguments){arguments, next.width});
    if (may_gain || is_watched(settings))
        route_call(&(Invocation){routine, next, arguments, forward}, may_gain);
    else
        call_next(routine, &next, arguments);
}
