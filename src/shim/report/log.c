#include "log.h"

#include <inttypes.h>

const char *reason_name(Reason reason)
{
    static const char *const names[REASON_COUNT] = {
        [REASON_FASTER] = "faster",
        [REASON_FORCED] = "forced",
        [REASON_ON_DEVICE] = "on-device",
        [REASON_NO_LAPACK] = "no-lapack",
        [REASON_SMALL] = "small",
        [REASON_THREADS] = "threads",
        [REASON_RANKS] = "ranks",
        [REASON_STARTUP] = "startup",
        [REASON_QUERY] = "query",
        [REASON_INVALID] = "invalid",
        [REASON_EMPTY] = "empty",
        [REASON_UNKNOWN_WIDTH] = "unknown-width",
        [REASON_NO_GPU] = "no-gpu",
        [REASON_NOT_FINITE] = "not-finite",
        [REASON_NO_CONVERGENCE] = "no-convergence",
        [REASON_MEMORY] = "memory",
        [REASON_DEVICE_ERROR] = "device-error",
        [REASON_REJECTED] = "verify-failed",
        [REASON_IN_HANDLER] = "in-handler",
    };
    return names[reason];
}

void append_milliseconds(Line *line, int width, int64_t nanoseconds)
{
    const int64_t microseconds = nanoseconds / 1000;
    append(line, "%*" PRId64 ".%03" PRId64, (int)max(0, width - 4), microseconds / 1000, microseconds % 1000);
}

static void append_field(Line *line, Field field)
{
    if (field.is_letter)
        append(line, " %s=%c", field.name, field.value > ' ' && field.value <= '~' ? (int)field.value : '?');
    else
        append(line, " %s=%" PRId64, field.name, field.value);
}

void log_call(const Record *record)
{
    Line line = {0};

    append(&line, "%s", record->routine);
    for (int i = 0; i < record->field_count; i++)
        append_field(&line, record->fields[i]);
    append(&line, " route=%s reason=%s", record->route.gpu ? "gpu" : "cpu",
           reason_name(record->route.reason));
    if (record->route.gpu && record->route.kernel != KERNEL_AUTO)
        append(&line, " kernel=%s", kernel_name(record->route.kernel));
    if (record->route.gpu && config()->devices.count > 0)
        append(&line, " devices=%d", record->route.devices);
    if (record->route.gpu && record->route.streamed)
        append(&line, " streamed=yes");
    if (record->route.gpu && config()->verify)
        append(&line, " verify=%s", record->route.verified ? "passed" : "unverified");
    append(&line, " ms=");
    append_milliseconds(&line, 0, record->nanoseconds);
    write_to_log(&config()->log_file, &line);
}
