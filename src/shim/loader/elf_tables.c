#include "elf_tables.h"

#include <sys/auxv.h>

#include "function.h"

enum { HIDDEN_VERSION = 0x8000 };

static uintptr_t dynamic_value(const struct link_map *map, int64_t tag)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static void *loaded_at(const struct link_map *map, uintptr_t offset)
{
    return (void *)(map->l_addr + offset); // NOLINT(performance-no-int-to-ptr)
}

/* The loader relocates the entry only where the section is writable. */
static const void *dynamic_table(const struct link_map *map, int64_t tag)
{
    const uintptr_t address = dynamic_value(map, tag);
    return address ? loaded_at(map, address < map->l_addr ? address : address - map->l_addr) : NULL;
}

const char *dynamic_string(const struct link_map *map, int64_t tag, size_t i)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag && i-- == 0)
            return (const char *)dynamic_table(map, DT_STRTAB) + entry->d_un.d_val;
    return NULL;
}

typedef struct {
    const ElfW(Sym) * symbols;
    const char *strings;
    const ElfW(Half) * versions; /* may be NULL */
} Symbols;

static Symbols symbols_of(const struct link_map *map)
{
    return (Symbols){dynamic_table(map, DT_SYMTAB), dynamic_table(map, DT_STRTAB),
                     dynamic_table(map, DT_VERSYM)};
}

static bool is_named(Symbols table, size_t i, const char *name)
{
    return strcmp(table.strings + table.symbols[i].st_name, name) == 0;
}

static bool defines(Symbols table, size_t i, const char *name)
{
    return table.symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_BIND(table.symbols[i].st_info) != STB_LOCAL &&
           !(table.versions && table.versions[i] & HIDDEN_VERSION) && is_named(table, i, name);
}

/* Each of these returns the symbol's number, or 0. */

/* A header, a Bloom filter, the first symbol of each bucket, and each symbol's hash, which is odd at the end
 * of a bucket. */
static size_t search_gnu_table(const uint32_t *words, Symbols table, const char *name)
{
    const uint32_t count = words[0], first = words[1];
    const uint32_t *buckets = words + 4 + words[2] * (sizeof(ElfW(Addr)) / sizeof *words),
                   *hashes = buckets + count;
    uint32_t hash = 5381;

    for (const char *c = name; *c; c++)
        hash = hash * 33 + (unsigned char)*c;
    for (uint32_t i = count ? buckets[hash % count] : 0; i > 0; i = hashes[i - first] % 2 ? 0 : i + 1)
        if (hashes[i - first] / 2 == hash / 2 && defines(table, i, name))
            return i;
    return 0;
}

/* Few objects have only this table, so it serves just for the number of symbols. */
static size_t search_classic_table(const uint32_t *words, Symbols table, const char *name)
{
    for (uint32_t i = 1; i < words[1]; i++)
        if (defines(table, i, name))
            return i;
    return 0;
}

void *definition_in(const struct link_map *map, const char *symbol)
{
    const Symbols table = symbols_of(map);
    const uint32_t *gnu = dynamic_table(map, DT_GNU_HASH), *classic = dynamic_table(map, DT_HASH);
    const size_t i = !table.symbols || !table.strings ? 0
                     : gnu                            ? search_gnu_table(gnu, table, symbol)
                     : classic                        ? search_classic_table(classic, table, symbol)
                                                      : 0;
    if (i == 0)
        return NULL;

    void *const address = loaded_at(map, table.symbols[i].st_value);
    if (ELF64_ST_TYPE(table.symbols[i].st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long))as_function(address))(getauxval(AT_HWCAP));
    return address;
}

size_t find_slots(const struct link_map *map, const char *symbol, const char **slots, size_t room)
{
    static const int64_t tags[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const Symbols table = symbols_of(map);
    size_t count = 0;

    for (size_t t = 0; t < sizeof tags / sizeof *tags && table.symbols && table.strings; t++) {
        const ElfW(Rela) *list = dynamic_table(map, tags[t][0]);
        const size_t length = list ? dynamic_value(map, tags[t][1]) / sizeof *list : 0;
        for (size_t i = 0; i < length && count < room; i++)
            if (ELF64_R_SYM(list[i].r_info) && is_named(table, ELF64_R_SYM(list[i].r_info), symbol))
                slots[count++] = loaded_at(map, list[i].r_offset);
    }
    return count;
}
