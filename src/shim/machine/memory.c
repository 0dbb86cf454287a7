#include "memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "cgroups.h"
#include "machine.h"
#include "small_files.h"

/* The number after a label in a file, or else the default. */
static int64_t read_number(const char *directory, const char *file, const char *label, int64_t otherwise)
{
    char text[4096], *end;

    read_text(text, sizeof text, "%s/%s", directory, file);
    const char *const found = strstr(text, label), *const start = found ? found + strlen(label) : "";
    const int64_t number = strtoll(start, &end, 10);
    return end > start ? number : otherwise;
}

/* The kernel would drop the idle part of a group's file cache. */
static void apply_limit(Cgroup group, void *available)
{
    const bool v2 = group.is_unified;
    const int64_t limit = read_number(group.directory, v2 ? "memory.max" : "memory.limit_in_bytes", "",
                                      INT64_MAX),
                  used = read_number(group.directory, v2 ? "memory.current" : "memory.usage_in_bytes", "", 0),
                  idle = read_number(group.directory, "memory.stat",
                                     v2 ? "\ninactive_file" : "\ntotal_inactive_file", 0);

    *(int64_t *)available = min(*(int64_t *)available, limit - max(used - idle, 0));
}

int64_t available_memory(void)
{
    int64_t available = times(read_number(machine_root(), "proc/meminfo", "MemAvailable:", INT64_MAX), 1024);

    each_cgroup(machine_root(), "memory", apply_limit, &available);
    return available;
}

uint64_t node_identity(void)
{
    char text[64];

    read_text(text, sizeof text, "%s/proc/sys/kernel/random/boot_id", machine_root());
    return add_bytes(EMPTY_HASH, text, strlen(text));
}
