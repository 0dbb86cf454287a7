/* The life of a call: find the next LAPACK, describe the call, choose a route, take it, and log it. */
#include "intercept.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "config.h"
#include "log.h"
#include "message.h"
#include "module.h"
#include "policy.h"

enum { LWORK_FROM_END = 2, INFO_FROM_END = 1 };

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Sets WORK(1) and INFO after an offload. The optimal LWORK is the next LAPACK's, because a later call that
 * relies on it may be forwarded. */
static void finish(const Routine *routine, Next next, void *const *arguments, int64_t info)
{
    const int count = routine->arguments;
    int64_t query = -1, ignored = 0; /* -1 has the same bytes in either width */
    void *asked[MOST_ARGUMENTS];

    memcpy((void *)asked, (const void *)arguments, (size_t)count * sizeof *asked);
    asked[count - LWORK_FROM_END] = &query;
    asked[count - INFO_FROM_END] = &ignored;
    routine->call(next.function, asked);

    if (next.width == ILP64)
        *(int64_t *)arguments[count - INFO_FROM_END] = info;
    else
        *(int32_t *)arguments[count - INFO_FROM_END] = (int32_t)info;
}

/* Runs the problem on the GPU. If it cannot, returns false and changes *reason to why. */
static bool offload(const Routine *routine, const Problem *problem, Reason *reason, int64_t *info)
{
    Result result;
    const Reason unavailable = module_solve(problem, &result);

    if (unavailable != REASON_NONE) {
        *reason = unavailable;
        return false;
    }
    switch (result.outcome) {
    case SOLVED:
        *info = result.info;
        return true;
    case NOT_FINITE:
        *reason = REASON_NOT_FINITE;
        break;
    case NO_MEMORY:
        *reason = REASON_MEMORY;
        break;
    case DEVICE_ERROR:
        *reason = REASON_DEVICE_ERROR;
        break;
    case EXITING:
        *reason = REASON_EXITING;
        break;
    case HALF_WRITTEN:
        say("%s: the GPU failed after part of the result was written (%s); rerun with HOIST_MODE=cpu",
            routine->name, result.error);
        abort();
    }
    return false;
}

void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller)
{
    const int caller_errno = errno;
    const Config *settings = config();
    const Next next = next_lapack(symbol, caller);
    const bool timed = settings->log || settings->report;
    const int64_t start = timed ? now() : 0;

    Request request = {.problem = {.type = routine->type, .integer = next.width == ILP64 ? INT64 : INT32}};
    Route route = {.gpu = false, .reason = REASON_UNKNOWN_WIDTH};
    int64_t info = 0;

    if (next.width != WIDTH_UNKNOWN)
        route.reason = routine->describe((Arguments){arguments, next.width}, &request);
    if (route.reason == REASON_NONE)
        route = choose_route(settings->mode, &request);
    if (route.gpu)
        route.gpu = offload(routine, &request.problem, &route.reason, &info);

    /* No lock is held here: the next LAPACK may call hoist again, or leave through XERBLA. */
    errno = caller_errno;
    if (route.gpu)
        finish(routine, next, arguments, info);
    else
        routine->call(next.function, arguments);

    if (timed) {
        const int lapack_errno = errno;
        const Record record = {routine->name, request.fields, route, now() - start};
        if (settings->log)
            log_call(&record);
        if (settings->report)
            report_call(routine->tally, &record);
        errno = lapack_errno;
    }
}
