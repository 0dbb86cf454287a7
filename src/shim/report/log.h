/* HOIST_LOG: one line for each call. */
#ifndef HOIST_LOG_H
#define HOIST_LOG_H

#include "base/clock.h"
#include "shim/loader/forward.h"
#include "shim/process/message.h"
#include "shim/route/policy.h"

enum { MOST_FIELDS = 8 };

/* An argument that the log shows. */
typedef struct {
    const char *name;
    int64_t value;
    bool is_letter;
} Field;

/* A finished call. */
typedef struct {
    const char *routine;
    int field_count;
    Field fields[MOST_FIELDS];
    Route route;
    int64_t nanoseconds;
    const Next *next; /* may be NULL */
} Record;

void log_call(const Record *record);

const char *reason_name(Reason reason);

/* Milliseconds with three decimals, right-aligned, and with a point in every locale. */
void append_milliseconds(Line *line, int width, int64_t nanoseconds);

#endif
