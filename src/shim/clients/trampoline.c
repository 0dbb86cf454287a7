#include "trampoline.h"

#include <dlfcn.h>

#include "shim/loader/imports.h"
#include "shim/loader/widths.h"

#define MARKER "lbt_forward"

/* The suffixes of OpenBLAS and of MKL show the width. Any other is left alone. */
static const Detour *detour_for(const char *name, const void *function, Width *width)
{
    const size_t length = strcspn(name, "_");
    const bool is_wide = strcmp(name + length, "_64_") == 0 || strcmp(name + length, "_64") == 0;

    for (const Detours *d = detours; d->wide.stub && (is_wide || strcmp(name + length, "_") == 0); d++)
        if (strncmp(d->wide.symbol->name, name, length + 1) == 0) {
            *width = is_wide ? ILP64 : measure_width(name, function);
            return *width == ILP64 ? &d->wide : *width == LP64 ? &d->narrow : NULL;
        }
    return NULL;
}

/* The trampoline recognizes its own functions, which would call themselves. It may close a library that it
 * has only tried, so a detour's is kept. */
static void *look_up(void *handle, const char *name)
{
    void *const function = dlsym(handle, name);
    Width width;

    if (!function || find_in_object(function, MARKER) || is_in_shim(function))
        return function;
    const Detour *const detour = detour_for(name, function, &width);
    return detour && dlopen(object_at(function).name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) &&
                   bind_symbol(detour->symbol, function, width)
               ? as_address(detour->stub)
               : function;
}

void divert_trampoline(const void *object)
{
    if (find_in_object(object, MARKER))
        replace_import(object, "dlsym", (Function)look_up);
}
