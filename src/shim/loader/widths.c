#include "widths.h"

#include "wrapped.h"

#include <stdio.h>

#define PREFIX "scipy_"
#define SUFFIX "_64_"

static bool has_prefix(const char *name)
{
    return strncmp(name, PREFIX, strlen(PREFIX)) == 0;
}

Width width_by_name(const char *name)
{
    return strstr(name, SUFFIX) ? ILP64 : LP64;
}

void respell(const char *name, int i, char spelled[NAME_BYTES])
{
    const char *routine = name + (has_prefix(name) ? strlen(PREFIX) : 0);
    snprintf(spelled, NAME_BYTES, "%s%.*s%s", i / 2 ? PREFIX : "", (int)strcspn(routine, "_"), routine,
             i % 2 ? SUFFIX : "_");
}

/* On a little-endian machine, a small number in 64 bits is the same in 32. A result goes to 64 bits that are
 * all ones, of which an LP64 library overwrites only half. */
static Width width_of_result(int64_t result)
{
    return result == -1 ? WIDTH_UNKNOWN : result >= 0 && result <= INT32_MAX ? ILP64 : LP64;
}

static Width ask_ilaver(Function ilaver)
{
    int64_t major = -1, minor = -1, patch = -1;

    ((void (*)(int64_t *, int64_t *, int64_t *))ilaver)(&major, &minor, &patch);
    return width_of_result(major);
}

/* A workspace query, in either real precision. */
static Width ask_geqrf(Function geqrf)
{
    typedef void Prototype(int64_t *, int64_t *, double *, int64_t *, double *, double *, int64_t *,
                           int64_t *);
    int64_t one = 1, query = -1, info = -1;
    double a = 0, tau = 0, work = 0;

    ((Prototype *)geqrf)(&one, &one, &a, &one, &tau, &work, &query, &info);
    return width_of_result(info);
}

/* It has no result in memory. But ISPEC = 1 + 2^32 asks for a block size in 32 bits, and is invalid in 64. */
static Width ask_ilaenv(Function function)
{
    typedef int Prototype(int64_t *, const char *, const char *, int64_t *, int64_t *, int64_t *, int64_t *,
                          size_t, size_t);
    Prototype *const ilaenv = (Prototype *)function;
    int64_t one = 1, beyond = 1 + (INT64_C(1) << 32);

    if (ilaenv(&one, "DGEQRF", " ", &one, &one, &one, &one, strlen("DGEQRF"), 1) < 1)
        return WIDTH_UNKNOWN;
    return ilaenv(&beyond, "DGEQRF", " ", &one, &one, &one, &one, strlen("DGEQRF"), 1) < 1 ? ILP64 : LP64;
}

/* The library's own routines come before those of its dependencies. */
Width measure_width(const char *name, const void *definition)
{
    static const struct {
        const char *routine;
        Width (*ask)(Function function);
    } probes[] = {
        {"ilaver", ask_ilaver}, {"dgeqrf", ask_geqrf}, {"sgeqrf", ask_geqrf}, {"ilaenv", ask_ilaenv}};
    const size_t count = sizeof probes / sizeof *probes;
    Width width = width_by_name(name) == ILP64 ? ILP64 : WIDTH_UNKNOWN;

    for (size_t i = 0; i < 2 * count && width == WIDTH_UNKNOWN; i++) {
        char spelled[NAME_BYTES];
        respell(probes[i % count].routine, has_prefix(name) ? 2 : 0, spelled);
        void *const probe = find_in_scope(definition, spelled);
        if (probe && are_in_one_object(probe, definition) == (i < count))
            width = probes[i % count].ask(as_function(probe));
    }
    return width;
}

bool has_open_width(const void *definition)
{
    return find_in_object(definition, "MKL_Set_Interface_Layer") != NULL;
}
