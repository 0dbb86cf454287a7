#include "tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Tuning production = {
#define TUNABLE(name, value, small) .name = (value),
#include "tuning.def"
#undef TUNABLE
};

static const Tuning smallest = {
#define TUNABLE(name, value, small) .name = (small),
#include "tuning.def"
#undef TUNABLE
};

static const struct {
    const char *prefix;
    size_t offset;
} entries[] = {
#define TUNABLE(name, value, small) {#name "=", offsetof(Tuning, name)},
#include "tuning.def"
#undef TUNABLE
};

/* Applies the item that takes up the first length characters. */
static bool apply(const char *item, size_t length, Tuning *tuning)
{
    if (length == strlen("small") && strncmp(item, "small", length) == 0) {
        *tuning = smallest;
        return true;
    }
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        const size_t prefix = strlen(entries[i].prefix);
        if (strncmp(item, entries[i].prefix, prefix) != 0)
            continue;
        char *end;
        const int64_t value = strtoll(item + prefix, &end, 10);
        memcpy((char *)tuning + entries[i].offset, &value, sizeof value);
        return end == item + length && value > 0 && value <= INT32_MAX;
    }
    return false;
}

bool choose_tuning(const Card *card, Tuning *tuning)
{
    const char *list = secure_getenv("HOIST_TEST_TUNING");

    *tuning = card->miniature ? smallest : production;
    while (list && *list) {
        const size_t length = strcspn(list, ",");
        if (!apply(list, length, tuning)) {
            fprintf(stderr, "hoist: HOIST_TEST_TUNING: %.*s is not small or name=value from tuning.def\n",
                    (int)length, list);
            return false;
        }
        list += length + (list[length] == ',');
    }
    tuning->multiprocessors = min(tuning->multiprocessors, card->multiprocessors);
    return true;
}
