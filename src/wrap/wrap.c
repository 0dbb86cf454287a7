/* libhoist-wrap.a, for a static LAPACK. The linker's --wrap sends each call here, also those inside that
 * LAPACK. The shim is opened and not linked, so that the linker cannot take its symbols for LAPACK's. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/quiet_write.h"
#include "description/prototypes.h"
#include "shim/loader/wrapped.h"

/* Without a shim, and in constructors that run earlier than ours, calls go straight to LAPACK. The compiler
 * must not make this a tail call, because the shim goes by its caller. */
#define WRAPPER(symbol, P, arguments)                                                                        \
    void __real_##symbol##_(void), __wrap_##symbol##_(PARAMETERS(P, arguments));                             \
    static Function next_##symbol = __real_##symbol##_;                                                      \
    void __wrap_##symbol##_(PARAMETERS(P, arguments))                                                        \
    {                                                                                                        \
        void *const at[] = {ADDRESSES(P, arguments)};                                                        \
        FORWARD(P, arguments, next_##symbol);                                                                \
    }
#define PRECISION(interface, symbol, P, type, hermitian, name, arguments)                                    \
    IF_STATIC_##interface(WRAPPER(symbol, P, arguments))
#define ROUTINE EACH_PRECISION
#include "routines/routines.def" // NOLINT(bugprone-reserved-identifier): the linker's names
#undef PRECISION

void ilaver_(void), strsna_(void), dtrsna_(void), ctrsna_(void), ztrsna_(void);
__attribute__((weak)) void openblas_get_num_threads(void), MKL_Get_Max_Threads(void);

static const WrappedSymbol symbols[] = {
#define PRECISION(interface, symbol, ...) IF_STATIC_##interface({#symbol "_", __real_##symbol##_}, )
#include "routines/routines.def"
#undef PRECISION
    {"ilaver_", ilaver_},
    {"strsna_", strsna_},
    {"dtrsna_", dtrsna_},
    {"ctrsna_", ctrsna_},
    {"ztrsna_", ztrsna_},
    {"openblas_get_num_threads", openblas_get_num_threads},
    {"MKL_Get_Max_Threads", MKL_Get_Max_Threads},
    {0}};

__attribute__((constructor)) static void open_shim(void)
{
    static Function *const nexts[] = {
#define PRECISION(interface, symbol, ...) IF_STATIC_##interface(&next_##symbol, )
#include "routines/routines.def"
    };
    void *const shim = dlopen(SHIM_FILE, RTLD_NOW | RTLD_LOCAL);
    void *const wrap_lapack = shim ? dlsym(shim, "hoist_wrap_lapack") : NULL;

    if (!wrap_lapack) {
        char line[512];
        snprintf(line, sizeof line,
                 "hoist: %.400s; all calls stay on the CPU until LD_LIBRARY_PATH names its directory\n",
                 dlerror());
        /* A descriptor that closes on exec is a file that the program has opened. */
        if (fcntl(STDERR_FILENO, F_GETFD) == 0)
            write_quietly(STDERR_FILENO, &(struct iovec){line, strlen(line)}, 1);
        return;
    }
    ((void (*)(const WrappedSymbol *))as_function(wrap_lapack))(symbols);
    for (size_t i = 0; i < sizeof nexts / sizeof *nexts; i++)
        *nexts[i] = as_function(dlsym(shim, symbols[i].name));
}
