#include "python_buffers.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shim/loader/imports.h"
#include "shim/loader/objects.h"
#include "shim/machine/machine.h"
#include "shim/process/config.h"

enum { LEAST_BYTES = 4 << 20 }; /* as NumPy has it */

/* The modules' own, which their free belongs to. */
static Function next_malloc, next_calloc, next_raw_malloc;

static bool wants_huge_pages(void)
{
    const char *const numpys = secure_getenv("NUMPY_MADVISE_HUGEPAGE");
    return (!numpys || strtol(numpys, NULL, 10) != 0) && machine_has_card() && config()->mode != MODE_CPU;
}

static void *advised(char *block, size_t bytes)
{
    const int kept_errno = errno;

    if (block && bytes >= LEAST_BYTES && wants_huge_pages()) {
        const size_t page = (size_t)getpagesize(), head = -(uintptr_t)block % page;
        madvise(block + head, (bytes - head) / page * page, MADV_HUGEPAGE);
    }
    errno = kept_errno;
    return block;
}

static void *advised_malloc(size_t bytes)
{
    return advised(((void *(*)(size_t))next_malloc)(bytes), bytes);
}

static void *advised_raw_malloc(size_t bytes)
{
    return advised(((void *(*)(size_t))next_raw_malloc)(bytes), bytes);
}

static void *advised_calloc(size_t count, size_t bytes)
{
    return advised(((void *(*)(size_t, size_t))next_calloc)(count, bytes), count * bytes);
}

static void put_in_front(const void *object, const char *symbol, Function *next, Function own)
{
    const Function bound = bound_import(object, symbol);

    if (bound && (!*next || *next == bound)) {
        *next = bound;
        replace_import(object, symbol, own);
    }
}

void advise_python_buffers(const void *object)
{
    static const char *const modules[] = {"/linalg/_umath_linalg.", "/linalg/_batched_linalg.",
                                          "/linalg/_internal_matfuncs.", "/linalg/_matfuncs_"};

    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++)
        if (strstr(object_at(object).name, modules[i])) {
            put_in_front(object, "malloc", &next_malloc, (Function)advised_malloc);
            put_in_front(object, "calloc", &next_calloc, (Function)advised_calloc);
            put_in_front(object, "PyMem_RawMalloc", &next_raw_malloc, (Function)advised_raw_malloc);
        }
}
