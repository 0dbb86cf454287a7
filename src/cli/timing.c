/* Timed calls of LAPACK. Integers are 64 bits wide, which on a little-endian machine serves either width. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"
#include "shim/loader/objects.h"

enum { MOST_RUNS = 9, ENOUGH_MICROSECONDS = 30000, BLOCK = 64, PLACES = 16 };

/* In a signature: n, (l) n / 2, (b)lock, (w)orkspace length, (i)nfo, the options (L)eft or lower, N and V,
 * the inputs A, B and (t)au, and the digits for arrays that are only written. */
static const struct {
    const char *complex_name, *signatures[2];
} routines[FAMILIES] = {
    [FAMILY_GEQRF] = {"geqrf", {"nnAn01wi", "nnAn01wi"}},
    [FAMILY_ORMQR] = {"unmqr", {"LNnnnAntBn0wi", "LNnnnAntBn0wi"}},
    [FAMILY_SYTRD] = {"hetrd", {"LnAn0123wi", "LnAn0123wi"}},
    [FAMILY_SYTRF] = {"hetrf", {"LnAn01wi", "LnAn01wi"}},
    [FAMILY_TPQRT] = {"tpqrt", {"nnlbAnBn0b1i", "nnlbAnBn0b1i"}},
    [FAMILY_SYEVD] = {"heevd", {"VLnAn01w2wi", "VLnAn01w2w3wi"}},
};

static void *allocate(int64_t bytes)
{
    void *memory = calloc((size_t)bytes, 1);
    if (!memory)
        stop(EXIT_FAILURE, "out of memory");
    return memory;
}

/* Within 1 / sqrt(n) or so, which keeps a product of reflectors from overflowing. */
static void fill(void *array, Type type, int64_t count, int64_t n)
{
    const double unit = 0x1p-63 / (double)(INT64_C(1) << (64 - __builtin_clzll((uint64_t)n)) / 2);
    uint64_t state = 1;

    for (int64_t i = 0; i < count * (is_complex(type) ? 2 : 1); i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        if (real_type(type) == REAL32)
            ((float *)array)[i] = (float)(unit * (double)(int64_t)state);
        else
            ((double *)array)[i] = unit * (double)(int64_t)state;
    }
}

/* The arguments after the last one are the lengths of the options, and whatever follows those is not noticed.
 */
static int64_t time_call(Function function, void *const *a)
{
    typedef void *P;
    typedef void Prototype(P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P);
    const int64_t start = now();

    ((Prototype *)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                            a[13], a[14], a[15]);
    return max((now() - start) / 1000, 1);
}

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

int64_t time_routine(void *library, Family family, Type type, int64_t n)
{
    static const char letters[] = "nlbwiLNVABt0123";
    const char *signature = routines[family].signatures[is_complex(type)];
    int64_t half = n / 2, block = min(n, BLOCK), length = 2 * n * n + 2 * BLOCK * (n + BLOCK), info = 0;
    const int64_t size = element_size(type), square = n * n * size, room = length * size;
    char *const input = allocate(2 * square + n * size), *const arrays = allocate(2 * square + 4 * room),
                *const work = arrays + 2 * square;
    void *const places[] = {&n,
                            &half,
                            &block,
                            &length,
                            &info,
                            "L",
                            "N",
                            "V",
                            arrays,
                            arrays + square,
                            input + 2 * square,
                            work,
                            work + room,
                            work + 2 * room,
                            work + 3 * room};
    void *arguments[PLACES];
    int64_t times[MOST_RUNS], spent = 0;
    size_t runs = 0;
    char name[16];

    snprintf(name, sizeof name, "%c%s_", "sdcz"[type],
             is_complex(type) ? routines[family].complex_name : family_name(family));
    const Function function = as_function(dlsym(library, name));
    if (!function)
        stop(EXIT_FAILURE, "the LAPACK has no %s", name);
    for (size_t i = 0; i < PLACES; i++)
        arguments[i] = i < strlen(signature) ? places[strchr(letters, signature[i]) - letters]
                                             : (void *)1; // NOLINT(performance-no-int-to-ptr)
    fill(input, type, 2 * n * n + n, n);

    /* The first run pays for fresh memory and sleeping threads, and stands alone only if it is long. */
    do {
        memcpy(arrays, input, (size_t)(2 * square));
        spent += times[runs++] = time_call(function, arguments);
        if ((int32_t)info != 0)
            stop(EXIT_FAILURE, "%s returned INFO = %d", name, (int32_t)info);
    } while (runs < MOST_RUNS && spent < (runs < 3 ? 5 : 1) * ENOUGH_MICROSECONDS);
    free(input);
    free(arrays);
    qsort(times, runs, sizeof *times, ascending);
    return times[(runs - 1) / 2];
}
