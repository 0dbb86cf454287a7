#include "offload.h"

#include <stdlib.h>

#include "shim/link/link.h"
#include "shim/process/message.h"
#include "shim/verify/verify.h"

/* After a wait for room that was in vain, calls do not wait until one has found some. */
static atomic_bool has_waited_in_vain;

static Reason explain(const char *name, Result result)
{
    switch (result.outcome) {
    case MALFORMED:
        return REASON_INVALID;
    case NOT_FINITE:
        return REASON_NOT_FINITE;
    case NOT_CONVERGED:
        return REASON_NO_CONVERGENCE;
    case NO_MEMORY:
        if (result.lack == WAITED_IN_VAIN && !atomic_exchange(&has_waited_in_vain, true))
            say("%s: the card has stayed too full, so calls stay on the CPU until it has room", name);
        else if (result.lack == NO_CONTEXT && !must_repeat())
            forget_savings();
        return REASON_MEMORY;
    case NO_GPU:
        return REASON_NO_GPU;
    case INTERRUPTING:
        return REASON_IN_HANDLER;
    case REJECTED:
        say("%s: the GPU's result failed HOIST_VERIFY's check, so the CPU computes it instead", name);
        return REASON_REJECTED;
    case HALF_WRITTEN:
        say("%s: the GPU failed after part of the result was written (%s); rerun with HOIST_MODE=cpu", name,
            result.error);
        abort();
    default:
        forget_savings();
        return REASON_DEVICE_ERROR;
    }
}

static Result solve_problem(const Problem *problem, const void *terms)
{
    return solve_in_worker((Task){.terms = *(const Terms *)terms, .problem = *problem});
}

/* What is too large for the cards may also be too large to have twice on the host. */
static Result solve_verified_if_it_fits(const Problem *problem, const Terms *terms)
{
    const ChosenCards *cards;
    const Outcome link = make_link(&cards);

    if (link != SOLVED)
        return (Result){.outcome = link};
    if (exceeds_devices(&(Task){.problem = *problem}, cards->devices.count,
                        (uint64_t)cards->facts.memory_bytes, config()->memory_limit))
        return solve_problem(problem, terms);
    return solve_and_verify(problem, solve_problem, terms);
}

static Terms terms_of(const Route *route)
{
    return (Terms){must_repeat(), must_repeat() && !has_waited_in_vain, .devices = route->devices,
                   .spare_bytes = route->spare_bytes};
}

static Result solve_as_set(const Problem *problem, Terms terms)
{
    return config()->verify ? solve_verified_if_it_fits(problem, &terms) : solve_problem(problem, &terms);
}

static Result note_result(const char *name, Result result, Route *route)
{
    route->gpu = result.outcome == SOLVED;
    route->kernel = result.kernel;
    route->verified = result.verified;
    route->devices = result.devices;
    route->streamed = result.streamed;
    if (route->gpu)
        has_waited_in_vain = false;
    else
        route->reason = explain(name, result);
    /* Such input has no vectors on either route. */
    route->chooses_signs &= route->reason != REASON_NOT_FINITE;
    return result;
}

Result offload(const char *name, const Problem *problem, const Batch *batch, Route *route)
{
    const Terms terms = terms_of(route);
    return note_result(
        name, batch ? solve_in_worker((Task){true, terms, .batch = *batch}) : solve_as_set(problem, terms),
        route);
}

Result offload_copy(const char *name, const Problem *problem, Route *route)
{
    Result result = solve_as_set(problem, terms_of(route));

    if (result.outcome == HALF_WRITTEN)
        result.outcome = DEVICE_ERROR;
    return note_result(name, result, route);
}
