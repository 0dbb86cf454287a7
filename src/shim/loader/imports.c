#include "imports.h"

#include <sys/mman.h>
#include <unistd.h>

#include "elf_tables.h"
#include "objects.h"

enum { MOST_SLOTS = 4 };

typedef struct {
    const char *symbol, *slots[MOST_SLOTS];
    size_t count;
} Import;

static void list_slots(const struct link_map *map, void *data)
{
    Import *const import = data;
    import->count = find_slots(map, import->symbol, import->slots, MOST_SLOTS);
}

static Import find_import(const void *object, const char *symbol)
{
    Import import = {.symbol = symbol};

    with_object(object, list_slots, &import);
    return import;
}

/* Until then, a slot leads to the object's own stub. */
Function bound_import(const void *object, const char *symbol)
{
    const Import import = find_import(object, symbol);
    void *const address = import.count > 0 ? *(void *const *)import.slots[0] : NULL;

    return are_in_one_object(address, object) ? NULL : as_function(address);
}

/* The loader has protected the pages of that segment, but for a last one that it shares. */
static int has_protected(struct dl_phdr_info *object, size_t size, void *page)
{
    const uintptr_t end = (uintptr_t)page - object->dlpi_addr + (uintptr_t)getpagesize();

    (void)size;
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++)
        if (s->p_type == PT_GNU_RELRO && end > s->p_vaddr && end <= s->p_vaddr + s->p_memsz)
            return true;
    return false;
}

void replace_import(const void *object, const char *symbol, Function replacement)
{
    const Import import = find_import(object, symbol);
    const size_t bytes = (size_t)getpagesize();

    for (size_t i = 0; i < import.count; i++) {
        char *const slot = (char *)import.slots[i], *const page = slot - (uintptr_t)slot % bytes;
        const bool is_protected = dl_iterate_phdr(has_protected, page);

        if (is_protected && mprotect(page, bytes, PROT_READ | PROT_WRITE) != 0)
            continue;
        *(Function *)slot = replacement;
        if (is_protected)
            mprotect(page, bytes, PROT_READ);
    }
}
