#include "trampoline.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shim/loader/elf_tables.h"
#include "shim/loader/widths.h"

#define MARKER "lbt_forward"

enum { MOST_SLOTS = 4 };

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

/* The loader has protected the whole pages of that segment. */
static int has_protected(struct dl_phdr_info *object, size_t size, void *page)
{
    const uintptr_t bytes = (uintptr_t)getpagesize(), place = (uintptr_t)page - object->dlpi_addr;

    (void)size;
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++)
        if (s->p_type == PT_GNU_RELRO && place + bytes > s->p_vaddr &&
            place + bytes <= s->p_vaddr + s->p_memsz)
            return true;
    return false;
}

static void replace_dlsym(const struct link_map *map, void *unused)
{
    const size_t bytes = (size_t)getpagesize();
    const char *slots[MOST_SLOTS];

    (void)unused;
    for (size_t i = definition_in(map, MARKER) ? find_slots(map, "dlsym", slots, MOST_SLOTS) : 0; i-- > 0;) {
        char *const slot = (char *)slots[i], *const page = slot - (uintptr_t)slot % bytes;
        const bool is_protected = dl_iterate_phdr(has_protected, page);

        if (is_protected && mprotect(page, bytes, PROT_READ | PROT_WRITE) != 0)
            continue;
        *(Function *)slot = (Function)look_up;
        if (is_protected)
            mprotect(page, bytes, PROT_READ);
    }
}

void divert_trampoline(const void *object)
{
    with_object(object, replace_dlsym, NULL);
}
