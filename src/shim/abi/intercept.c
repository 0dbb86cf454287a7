/* The life of a call: find the next LAPACK, describe the call, choose a route, take it, and log it. */
#include "intercept.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "convert.h"
#include "host_signs.h"
#include "shim/link/module.h"
#include "shim/process/config.h"
#include "shim/process/environment.h"
#include "shim/process/message.h"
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

static void call_next(const Routine *routine, const Next *next, void *const *arguments)
{
    if (next->width == next->library_width)
        routine->call(next->function, arguments);
    else
        call_converted(routine, next->function, (Arguments){arguments, next->width});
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
static void set_optimal_work(const Routine *routine, const Signature *signature, Next next,
                             void *const *arguments)
{
    int64_t minus_one = -1, ignored = 0; /* -1 has the same bytes in either width */
    Query query = {routine, .next = next};

    memcpy((void *)query.arguments, (const void *)arguments, (size_t)routine->arguments * sizeof *arguments);
    query.arguments[signature->lwork] = &minus_one;
    query.arguments[signature->info] = &ignored;
    in_default_environment(ask, &query);
    if (real_type(routine->type) != REAL32)
        return;
    round_up_float(arguments[signature->lwork - 1]);
    if (signature->lrwork)
        round_up_float(arguments[signature->lrwork - 1]);
}

static void finish(const Routine *routine, const Request *request, Next next, void *const *arguments,
                   int64_t info)
{
    const Signature *signature = request->signature;
    const Arguments given = {arguments, next.width};

    if (signature->lwork)
        set_optimal_work(routine, signature, next, arguments);
    if (signature->finish)
        signature->finish(given, request);
    if (signature->info)
        set_integer(given, signature->info, 0, info);
}

static Reason explain(const char *name, Result result)
{
    switch (result.outcome) {
    case MALFORMED:
        return REASON_INVALID;
    case NOT_FINITE:
        return REASON_NOT_FINITE;
    case NO_MEMORY:
        if (result.error && must_repeat())
            say("%s: %s, so calls stay on the CPU until it has room", name, result.error);
        else if (result.error)
            forget_savings();
        return REASON_MEMORY;
    case DEVICE_ERROR:
        forget_savings();
        return REASON_DEVICE_ERROR;
    case REJECTED:
        say("%s: the GPU's result failed HOIST_VERIFY's check, so the CPU computes it instead", name);
        return REASON_REJECTED;
    case HALF_WRITTEN:
        say("%s: the GPU failed after part of the result was written (%s); rerun with HOIST_MODE=cpu", name,
            result.error);
        abort();
    default:
        return REASON_EXITING;
    }
}

int64_t offload(const char *name, Problem *problem, Batch *batch, Route *route)
{
    Problem *const either = batch ? &batch->problem : problem;
    Result result = {0};

    either->repeatable = must_repeat();
    either->devices = route->devices;
    either->spare_bytes = route->spare_bytes;
    const Reason unavailable = module_run(problem, batch, &result);

    route->gpu = unavailable == REASON_NONE && result.outcome == SOLVED;
    route->verified = result.verified;
    route->devices = result.devices;
    route->streamed = result.streamed;
    if (!route->gpu)
        route->reason = unavailable != REASON_NONE ? unavailable : explain(name, result);
    /* Such input has no vectors on either route. */
    route->chooses_signs &= route->reason != REASON_NOT_FINITE;
    return result.info;
}

static bool is_watched(const Config *settings)
{
    return settings->log || settings->report;
}

int64_t start_of_call(void)
{
    return is_watched(config()) ? now() : 0;
}

void record_call(Tally *tally, Record record, int64_t start)
{
    const Config *settings = config();
    const int kept_errno = errno;

    record.nanoseconds = is_watched(settings) ? now() - start : 0;
    if (settings->log)
        log_call(&record);
    if (settings->report)
        report_call(tally, &record);
    errno = kept_errno;
}

/* No lock is held while the next LAPACK runs: it may call hoist again, or leave through XERBLA. */
static Route take_best_route(const Routine *routine, Request *request, const Next *next,
                             void *const *arguments)
{
    const int caller_errno = errno;
    const Cost cost = request->signature->cost(&request->problem);
    Route route = choose_route(config()->mode, &request->problem, cost, next->library);
    const int64_t info = route.gpu ? offload(routine->name, &request->problem, NULL, &route) : 0;

    errno = caller_errno;
    if (route.gpu) {
        finish(routine, request, *next, arguments, info);
        return route;
    }
    enter_lapack(&route);
    call_next(routine, next, arguments);
    leave_lapack(&route);
    if (route.chooses_signs)
        choose_host_signs(request, (Arguments){arguments, next->width});
    return route;
}

void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller)
{
    static const Signature unknown;
    const int caller_errno = errno;
    const Config *settings = config();
    const Next next = next_lapack(symbol, caller);
    const int64_t start = is_watched(settings) ? now() : 0;
    const Arguments given = {arguments, next.width};
    Request request = {{routine->operation, routine->type, next.width == ILP64 ? INT64 : INT32,
                        .hermitian = routine->hermitian, .verify = settings->verify, .found = &request.found},
                       .signature = &unknown};

    if (next.is_assumed)
        confirm_narrow_integers(routine, arguments, caller, next.function);
    const Reason reason =
        next.width == WIDTH_UNKNOWN ? REASON_UNKNOWN_WIDTH : routine->describe(given, &request);
    Route route = {.reason = reason == REASON_NONE ? REASON_SMALL : reason};

    errno = caller_errno;
    if (reason == REASON_NONE && !is_tiny(settings->mode, &request.problem))
        route = take_best_route(routine, &request, &next, arguments);
    else
        call_next(routine, &next, arguments);
    if (is_watched(settings))
        record_call(routine->tally, (Record){routine->name, request.signature->fields, given, route, 0},
                    start);
}
