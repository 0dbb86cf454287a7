#include "tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/tuning.h"

#undef TUNABLE
#define TUNABLE(name, value, small) int64_t TUNED(name) = (value);
#include "tunables.def"
#undef TUNABLE

static const struct {
    const char *prefix;
    int64_t *place, small;
} entries[] = {
#define TUNABLE(name, value, small) {#name "=", &TUNED(name), small},
#include "tunables.def"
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
        return end == item + length && value > 0 && value <= INT32_MAX;
    }
    return false;
}

bool choose_tuning(const Card *card)
{
    const char *list = secure_getenv("HOIST_TEST_TUNING");

    if (card->miniature)
        make_small();
    while (list && *list) {
        const size_t length = strcspn(list, ",");
        if (!apply(list, length)) {
            fprintf(stderr, "hoist: HOIST_TEST_TUNING: %.*s is not small or name=value from a tuning.def\n",
                    (int)length, list);
            return false;
        }
        list += length + (list[length] == ',');
    }
    TUNED(multiprocessors) = min(TUNED(multiprocessors), card->multiprocessors);
    return true;
}
