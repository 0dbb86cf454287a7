#include "profile.h"

#include "routines/catalogue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LETTERS "sdcz"

enum { FORMAT = 1, LARGEST_NUMBER = 1000000000 };

const Curve *curve_for(const Profile *profile, Cost cost)
{
    const int number = cost.curve == NO_CURVE ? 0 : profile->numbers[cost.curve][cost.type];
    return number ? &profile->curves[number - 1] : NULL;
}

Curve *curve_in(Profile *profile, RoutineNumber routine, Type type)
{
    uint8_t *const number = &profile->numbers[routine][type];

    if (!*number) {
        profile->curves[profile->count++] = (Curve){routine, .type = type};
        *number = (uint8_t)profile->count;
    }
    return &profile->curves[*number - 1];
}

static const char *name_of(RoutineNumber routine)
{
    return variant_of(routine, REAL64).description->name;
}

/* The XDG specification has a relative path ignored. */
char *profile_path(void)
{
    const char *data = secure_getenv("XDG_DATA_HOME"), *home = secure_getenv("HOME");
    const bool has_data = data && data[0] == '/';
    char *path;

    if (!has_data && !(home && home[0] == '/'))
        return NULL;
    return asprintf(&path, "%s%s/hoist/profile", has_data ? data : home, has_data ? "" : "/.local/share") < 0
               ? NULL
               : path;
}

/* tolower would follow the program's locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool is_same_name(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, BLANKS);
        other += strspn(other, BLANKS);
        if (lower(*one) != lower(*other) || !*one)
            return !*one && !*other;
    }
}

/* Each of these takes something from the rest of a line. */

static const char *next_word(char **rest)
{
    const char *word = strtok_r(NULL, BLANKS, rest);
    return word ? word : "";
}

static bool next_number(char **rest, int64_t *number)
{
    char *end;
    *number = strtoll(next_word(rest), &end, 10);
    return !*end && *number >= 1 && *number <= LARGEST_NUMBER;
}

static bool next_name(char **rest, char *name, size_t room)
{
    size_t length = 0;

    for (const char *word; length < room && *(word = next_word(rest));)
        length += (size_t)snprintf(name + length, room - length, "%s%s", length ? " " : "", word);
    return length > 0 && length < room;
}

static const char *parse_sample(const char *letter, char **rest, Profile *profile)
{
    const char *precision = strchr(LETTERS, lower(letter[0])), *name = next_word(rest);
    RoutineNumber routine = 0;
    Sample sample;

    while (routine < ROUTINES && !is_same_name(name, name_of(routine)))
        routine++;
    if (!precision || letter[1] || routine == ROUTINES || !has_curve(routine))
        return "it is not a setting, or a precision and a routine";
    if (!next_number(rest, &sample.n) || !next_number(rest, &sample.one_thread) ||
        !next_number(rest, &sample.all_threads) || !next_number(rest, &sample.gpu))
        return "a routine needs an order and three times, as whole numbers from 1 to 1000000000";

    Curve *curve = curve_in(profile, routine, (Type)(precision - LETTERS));
    if (curve->count == MOST_SAMPLES || (curve->count > 0 && sample.n <= curve->samples[curve->count - 1].n))
        return "a routine has up to 24 orders, and they must ascend";
    sample.counted = measured_cost(routine, curve->type, sample.n);
    curve->samples[curve->count++] = sample;
    return NULL;
}

static const char *parse_entry(const char *key, char **rest, Profile *profile)
{
    if (is_same_name(key, "card"))
        return next_name(rest, profile->card, sizeof profile->card)
                   ? NULL
                   : "the card's name is missing or too long";
    if (is_same_name(key, "lapack"))
        return next_name(rest, profile->lapack, sizeof profile->lapack)
                   ? NULL
                   : "the LAPACK's name is missing or too long";
    if (is_same_name(key, "threads"))
        return next_number(rest, &profile->threads) ? NULL : "threads needs a positive whole number";
    return parse_sample(key, rest, profile);
}

/* It may lack a routine, as one from an earlier version does, but not just some of its precisions. */
static const char *check_completeness(const Profile *profile)
{
    bool is_whole = profile->count > 0;

    for (int i = 0; i < profile->count * PRECISIONS; i++)
        is_whole &= profile->numbers[profile->curves[i / PRECISIONS].routine][i % PRECISIONS] != 0;
    if (!is_whole)
        return "a routine has no times";
    return *profile->card && *profile->lapack && profile->threads ? NULL
                                                                  : "card, lapack or threads is missing";
}

const char *parse_profile(char *text, Profile *profile, int *line)
{
    int64_t format = 0;

    memset(profile, 0, offsetof(Profile, curves));
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (*line = 1; text; ++*line) {
        char *entry = strsep(&text, "\n"), *rest;
        const char *key = strtok_r(strsep(&entry, "#"), BLANKS, &rest), *error = NULL;

        if (!key)
            continue;
        if (!format && (!is_same_name(key, "hoist-profile") || !next_number(&rest, &format)))
            return "it does not begin with hoist-profile and a version";
        if (format > FORMAT)
            return "it is in the format of a later hoist";
        if (is_same_name(key, "end"))
            return check_completeness(profile);
        if (!is_same_name(key, "hoist-profile"))
            error = parse_entry(key, &rest, profile);
        if (error || *next_word(&rest))
            return error ? error : "the line has too many words";
    }
    --*line;
    return "it is cut short";
}

void print_profile(const Profile *profile, FILE *file)
{
    fprintf(file, "hoist-profile %d\ncard %s\nlapack %s\nthreads %" PRId64 "\n", FORMAT, profile->card,
            profile->lapack, profile->threads);
    fputs("\n# precision, routine, order, and microseconds on one thread, on all threads and on the GPU\n",
          file);
    for (const Curve *curve = profile->curves; curve < profile->curves + profile->count; curve++)
        for (const Sample *s = curve->samples; s < curve->samples + curve->count; s++)
            fprintf(file, "%c %s %5" PRId64 " %8" PRId64 " %8" PRId64 " %8" PRId64 "\n", LETTERS[curve->type],
                    name_of(curve->routine), s->n, s->one_thread, s->all_threads, s->gpu);
    fputs("end\n", file);
}
