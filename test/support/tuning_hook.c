/* Linked into a module for the tests, it applies HOIST_TEST_TUNING: a list, with commas, of "small" and
 * name=value. The worker's stderr goes to the file that HOIST_TEST_ERRORS names. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "contract/greeting.h"
#include "gpu/runtime/tuning.h"

#include "gpu/module/tunables.def"
#undef TUNABLE

static const struct {
    const char *prefix;
    int64_t *place, small;
} entries[] = {
#define TUNABLE(name, value, small) {#name "=", &TUNED(name), small},
#include "gpu/module/tunables.def"
#undef TUNABLE
};

static void make_small(void)
{
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        *entries[i].place = entries[i].small;
}

/* Applies the item that takes up the first length characters. */
static bool apply(const char *item, size_t length)
{
    if (length == strlen("small") && strncmp(item, "small", length) == 0) {
        make_small();
        return true;
    }
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        const size_t prefix = strlen(entries[i].prefix);
        if (strncmp(item, entries[i].prefix, prefix) != 0)
            continue;
        char *end;
        const int64_t value = strtoll(item + prefix, &end, 10);
        *entries[i].place = value;
        /* Only a limit on iterations makes sense at 0. */
        const int least = strstr(entries[i].prefix, "iterations") ? 0 : 1;
        return end == item + length && value >= least && value <= INT32_MAX;
    }
    return false;
}

__attribute__((constructor)) static void apply_setting(void)
{
    const char *list = getenv("HOIST_TEST_TUNING");
    const char *const errors = getenv("HOIST_TEST_ERRORS");
    const bool is_worker = strcmp(program_invocation_short_name, WORKER_FILE) == 0;
    const int file = errors && is_worker ? open(errors, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;

    if (file >= 0)
        dup2(file, STDERR_FILENO);
#ifdef STARTS_SMALL
    make_small();
#endif
    while (list && *list) {
        const size_t length = strcspn(list, ",");
        if (!apply(list, length)) {
            fprintf(stderr, "hoist: HOIST_TEST_TUNING: %.*s is not small or name=value from a tuning.def\n",
                    (int)length, list);
            abort();
        }
        list += length + (list[length] == ',');
    }
}
