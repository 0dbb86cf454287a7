#include "system_lapack.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend.h"
#include "call_sites.h"
#include "objects.h"
#include "prototypes.h"

static atomic_bool is_wanted;

bool wants_system_lapack(void)
{
    return is_wanted;
}

bool load_system_lapack(void)
{
    is_wanted = true;
    if (dlopen(SYSTEM_LAPACK, RTLD_LAZY | RTLD_LOCAL))
        return true;
    dlerror(); /* the program's next dlerror() must not see our failure */
    return false;
}

bool has_lost_its_lapack(const void *object, const char *symbol)
{
    return is_linked_to_shim(object) && !find_in_scope(object, symbol);
}

static bool is_defined(ObjectList objects, const char *symbol)
{
    for (size_t i = 0; i < objects.count; i++)
        if (find_in_object(objects.at[i], symbol))
            return true;
    return false;
}

static bool needs_system_lapack(ObjectList objects, const void *object)
{
    static const char *const symbols[] = {
#define PRECISION(name, ...) #name "_",
#define ROUTINE EACH_PRECISION
#include "routines.def"
    };

    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        if (is_linked_to_shim(object) && !is_defined(objects, symbols[i]) && refers_to(object, symbols[i]))
            return true;
    return false;
}

static void load_for_plugins(void)
{
    const ObjectList objects = list_objects();

    for (size_t i = objects.initial; i < objects.count; i++)
        if (needs_system_lapack(objects, objects.at[i]))
            load_system_lapack();
    free((void *)objects.at);
}

/* A plugin's constructor may wait for other threads' calls, and those could not load anything. So LAPACK is
 * loaded before it runs: the start files make every object call this hook first, if anything defines it. The
 * shim's own call comes before libc has set environ, and before a sanitizer has started. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the start files' name
EXPORT __attribute__((no_sanitize("address", "thread"))) void __gmon_start__(void);

void __gmon_start__(void)
{
    if (environ && is_linked_to_shim(__builtin_return_address(0)))
        load_for_plugins();
}
