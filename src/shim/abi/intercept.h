/* What an exported stub hands to the rest of the shim. */
#ifndef HOIST_INTERCEPT_H
#define HOIST_INTERCEPT_H

#include "description/request.h"
#include "shim/loader/forward.h"
#include "shim/report/report.h"

typedef struct {
    const char *name;
    Variant variant;
    uint32_t sizes; /* a bit for each argument that is one */
    void (*call)(Function function, void *const *arguments);
} Routine;

/* Defines the symbol in a way that only the loader sees. symbols.map has the reason. */
#define INTERPOSE(symbol) __asm__(".symver interposed_" #symbol ", " #symbol "@HOIST_LOADER")

/* Computes one call on either route. caller is the stub's return address. */
void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller);

/* A call whose next library is known. */
typedef struct Invocation {
    const Routine *routine;
    Next next;
    void *const *arguments;                         /* as Fortran has them */
    void (*forward)(const struct Invocation *call); /* computes it on the CPU */
} Invocation;

/* The part of an offload that the caller's thread has to do. The first may give a reason to forward the call
 * instead, and the second comes when all other results are set. */
typedef struct {
    Reason (*object)(const Invocation *call, const Problem *problem);
    void (*complete)(const Invocation *call, const Problem *problem, int64_t *spare);
    int64_t (*spare_zeros)(const Problem *problem); /* taken while the call can still be forwarded */
} HostSteps;

/* For each routine. Most have none. */
extern const HostSteps host_steps[];

/* intercept's last steps: it chooses a route if the call may gain, takes it, and logs it. */
void route_call(const Invocation *call, bool may_gain);

/* With the integers converted, if need be. */
void call_next(const Routine *routine, const Next *next, void *const *arguments);

/* For a call that stays on the CPU. */
static inline Reason reason_for(Verdict verdict)
{
    static const Reason reasons[] = {[CALL_IS_PROBLEM] = REASON_SMALL,
                                     [CALL_IS_INVALID] = REASON_INVALID,
                                     [CALL_IS_QUERY] = REASON_QUERY,
                                     [CALL_IS_EMPTY] = REASON_EMPTY};
    return reasons[verdict];
}

static inline bool is_watched(const Config *settings)
{
    return settings->log || is_reporting(settings);
}

typedef struct {
    int64_t start;
    Visit visit;
} Watch;

/* These enclose a call, and log and report it if the settings ask for that. One without a record is left out.
 * A batch takes these steps too. */
Watch start_of_call(const char *routine, bool has_inner_calls);
void end_of_call(Watch watch, Record *record);

/* Sizes come first in the log, and letters last. */
void list_fields(const Description *d, Arguments arguments, Record *record);

#endif
