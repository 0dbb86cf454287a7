/* As in the last release, whose programs hold copies of it, so it does not change with src/wrap.
 *
 * libhoist-wrap.a, for a static LAPACK. The linker's --wrap sends each call here, also those inside that
 * LAPACK. The shim is opened and not linked, so that the linker cannot take its symbols for LAPACK's. */
#include <dlfcn.h>
#include <stdio.h>

#include "prototypes.h"

#define SHIM_FILE "libhoist.so.0"

typedef void (*Function)(void);

typedef struct {
    const char *name;
    Function function;
} WrappedSymbol;

static Function as_function(void *address)
{
    return __extension__(Function) address;
}

/* Without a shim, and in constructors that run earlier than ours, calls go straight to LAPACK. The compiler
 * must not make this a tail call, because the shim goes by its caller. */
#define PRECISION(name, type, hermitian, family, form, count, strings)                                       \
    typedef void Prototype_##name(EACH_##count(PARAMETER) LENGTH_TYPES_##strings);                           \
    Prototype_##name __real_##name##_;                                                                       \
    void __wrap_##name##_(EACH_##count(PARAMETER));                                                          \
    static Function next_##name = (Function)__real_##name##_;                                                \
    void __wrap_##name##_(EACH_##count(PARAMETER))                                                           \
    {                                                                                                        \
        ((Prototype_##name *)next_##name)(EACH_##count(NAME) LENGTHS_##strings);                             \
    }
#define ROUTINE EACH_PRECISION
#include "routines.def" // NOLINT(bugprone-reserved-identifier): the linker's names
#undef PRECISION

void ilaver_(void);
__attribute__((weak)) void openblas_get_num_threads(void), MKL_Get_Max_Threads(void);

static const WrappedSymbol symbols[] = {
#define PRECISION(name, ...) {#name "_", (Function)__real_##name##_},
#include "routines.def"
#undef PRECISION
    {"ilaver_", ilaver_},
    {"openblas_get_num_threads", openblas_get_num_threads},
    {"MKL_Get_Max_Threads", MKL_Get_Max_Threads},
    {0}};

__attribute__((constructor)) static void open_shim(void)
{
    static Function *const nexts[] = {
#define PRECISION(name, ...) &next_##name,
#include "routines.def"
    };
    void *const shim = dlopen(SHIM_FILE, RTLD_NOW | RTLD_LOCAL);
    void *const wrap_lapack = shim ? dlsym(shim, "hoist_wrap_lapack") : NULL;

    if (!wrap_lapack) {
        fprintf(stderr, "hoist: %s; all calls stay on the CPU until LD_LIBRARY_PATH names its directory\n",
                dlerror());
        return;
    }
    ((void (*)(const WrappedSymbol *))as_function(wrap_lapack))(symbols);
    for (size_t i = 0; i < sizeof nexts / sizeof *nexts; i++)
        *nexts[i] = as_function(dlsym(shim, symbols[i].name));
}
