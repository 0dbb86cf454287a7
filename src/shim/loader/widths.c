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
    return strstr(name, "64_") ? ILP64 : LP64;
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

/* ScaLAPACK's copies eight integers into a descriptor, after a 1. */
static Width ask_descset(Function descset)
{
    typedef void Prototype(int64_t *, int64_t *, int64_t *, int64_t *, int64_t *, int64_t *, int64_t *,
                           int64_t *, int64_t *);
    int64_t descriptor[9], one = 1;

    ((Prototype *)descset)(descriptor, &one, &one, &one, &one, &one, &one, &one, &one);
    return width_of_result(descriptor[0]);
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

/* A BLAS alone has none of those. This N is 3 in 32 bits, and negative in 64, which gives 0. */
#define THREE_OR_NEGATIVE (3 - (INT64_C(1) << 32))
static const float largest_second[] = {1, 2, 1};

static Width ask_isamax(Function isamax)
{
    const int64_t n = THREE_OR_NEGATIVE, one = 1;
    const int index =
        ((int (*)(const int64_t *, const float *, const int64_t *))isamax)(&n, largest_second, &one);

    return index == 2 ? LP64 : index == 0 ? ILP64 : WIDTH_UNKNOWN;
}

static Width ask_cblas_isamax(Function isamax)
{
    const int index =
        ((int (*)(int64_t, const float *, int64_t))isamax)(THREE_OR_NEGATIVE, largest_second, 1);
    return index == 1 ? LP64 : index == 0 ? ILP64 : WIDTH_UNKNOWN;
}

/* The library's own routines come before those of its dependencies. */
Width measure_width(const char *name, const void *definition)
{
    static const struct {
        const char *routine;
        Width (*ask)(Function function);
    } probes[] = {{"ilaver_", ask_ilaver},  {"dgeqrf_", ask_geqrf},  {"sgeqrf_", ask_geqrf},
                  {"ilaenv_", ask_ilaenv},  {"isamax_", ask_isamax}, {"cblas_isamax", ask_cblas_isamax},
                  {"descset_", ask_descset}};
    const size_t count = sizeof probes / sizeof *probes;
    Width width = width_by_name(name) == ILP64 ? ILP64 : WIDTH_UNKNOWN;

    for (size_t i = 0; i < 2 * count && width == WIDTH_UNKNOWN; i++) {
        char spelled[NAME_BYTES];
        snprintf(spelled, sizeof spelled, "%s%s", has_prefix(name) ? PREFIX : "", probes[i % count].routine);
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
