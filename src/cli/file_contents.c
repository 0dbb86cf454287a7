#include "file_contents.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli.h"
#include "shim/loader/library.h"

typedef struct {
    const char *bytes;
    size_t size;
} Image;

/* NULL if the file is too short for it. */
static const void *part_of(Image file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

static bool has_text(Image file, const char *text)
{
    return memmem(file.bytes, file.size, text, strlen(text)) != NULL;
}

static bool is_shims(const char *name, Shim shim)
{
    return object_at(dlsym(shim.handle, name)).start == object_at(dlsym(shim.handle, "hoist_version")).start;
}

static bool is_cblas(const char *name)
{
    return strncmp(name, "cblas_", strlen("cblas_")) == 0;
}

/* The shim also defines a hook that every program imports, whose name starts with an underscore. */
static bool is_intercepted(const char *name, Shim shim)
{
    return name[0] && name[0] != '_' && (name[strlen(name) - 1] == '_' || is_cblas(name)) &&
           is_shims(name, shim);
}

/* Of an intercepted name. */
static bool is_blas(const char *name, Shim shim)
{
    char in_c[32];

    snprintf(in_c, sizeof in_c, "cblas_%.*s", (int)strcspn(name, "_"), name);
    return is_cblas(name) || is_shims(in_c, shim);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void add_name(void **tree, const char *name)
{
    char *const plain = formatted("%.*s", (int)strcspn(name, "_"), name);
    char **const entry = (char **)tsearch(plain, tree, compare_names);

    if (!entry || *entry != plain)
        free(plain);
}

static const char *after(const char *prefix, const char *name)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

/* LAPACK's auxiliary routines, whose names have "la" after the precision, take little time. */
static void note_other(const char *spelled, bool is_imported, const Contents *file, OtherRoutines *others)
{
    const char *const name = after("scipy_", spelled);
    const bool is_provider = file->defines || file->defines_blas;

    if (is_cblas(name) && !is_imported)
        add_name(&others->of_blas, after("cblas_", name));
    else if (fnmatch("[sdcz]!(la*|*_*)_?(64_)", name, FNM_EXTMATCH) == 0 && is_imported != is_provider)
        add_name(is_imported ? &others->imported : &others->defined, name);
}

static void note_symbol(const char *name, bool is_imported, Shim shim, Contents *found)
{
    if (is_intercepted(name, shim))
        *(is_imported ? &found->calls : is_blas(name, shim) ? &found->defines_blas : &found->defines) = true;
    for (int i = 0; vendors[i].get_threads && !is_imported; i++)
        found->vendors |= (unsigned)(strcmp(name, vendors[i].get_threads) == 0) << i;
}

static void read_symbols(Image file, const Elf64_Shdr *table, const Elf64_Shdr *strings, Shim shim,
                         Contents *found, OtherRoutines *others)
{
    const Elf64_Sym *symbols = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);

    if (!symbols || !names || strings->sh_size == 0 || names[strings->sh_size - 1] != '\0')
        return;
    const size_t count = table->sh_size / sizeof *symbols;
    for (const Elf64_Sym *s = symbols; s < symbols + count; s++)
        if (s->st_name < strings->sh_size)
            note_symbol(names + s->st_name, s->st_shndx == SHN_UNDEF, shim, found);
    for (const Elf64_Sym *s = symbols; s < symbols + count && others; s++)
        if (s->st_name < strings->sh_size && !is_intercepted(names + s->st_name, shim))
            note_other(names + s->st_name, s->st_shndx == SHN_UNDEF, found, others);
}

static void read_elf(Image file, Shim shim, Contents *found, OtherRoutines *others)
{
    const Elf64_Ehdr *header = part_of(file, 0, sizeof *header),
                     *own = object_at(as_address((Function)stop)).start;

    found->is_elf = header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
    found->is_native =
        found->is_elf && header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_machine == own->e_machine;
    if (!found->is_native)
        return;

    const Elf64_Phdr *segments = part_of(file, header->e_phoff, header->e_phnum * sizeof *segments);
    const Elf64_Shdr *sections = part_of(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (int i = 0; segments && i < header->e_phnum; i++)
        found->is_dynamic |= segments[i].p_type == PT_INTERP;
    for (const Elf64_Shdr *s = sections; s && s < sections + header->e_shnum; s++)
        if ((s->sh_type == SHT_DYNSYM || s->sh_type == SHT_SYMTAB) && s->sh_link < header->e_shnum)
            read_symbols(file, s, &sections[s->sh_link], shim, found, others);
}

Contents read_file(const char *path, Shim shim, bool is_program, OtherRoutines *others)
{
    static const char *const messages[] = {"GEQRF", "GELS ", "SYTRD", "SYTRF", "HETRD", "HETRF"};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Contents found = {.is_readable = descriptor >= 0};

    if (descriptor < 0)
        return found;
    const size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    const Image file = {mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0), size};
    close(descriptor);
    if (file.bytes == MAP_FAILED)
        return found;
    found.is_script = file.size > 2 && memcmp(file.bytes, "#!", 2) == 0;
    if (found.is_script) {
        char line[sizeof found.interpreter];
        snprintf(line, sizeof line, "%.*s", (int)min((int64_t)file.size, sizeof line), file.bytes);
        sscanf(line, "#! %255s", found.interpreter);
    }
    read_elf(file, shim, &found, others);
    found.is_wrapped = is_program && has_text(file, "hoist_wrap_lapack");
    for (size_t i = 0; is_program && i < sizeof messages / sizeof *messages; i++)
        found.has_messages |= has_text(file, messages[i]);
    munmap((void *)file.bytes, file.size);
    return found;
}

typedef struct {
    const OtherRoutines *others;
    char *text;
} Listing;

static void list_if_lapacks(const void *node, VISIT visit, void *listing)
{
    Listing *const l = listing;
    const char *const name = *(char *const *)node;

    if ((visit == postorder || visit == leaf) && tfind(name, &l->others->defined, compare_names) &&
        !tfind(name, &l->others->of_blas, compare_names)) {
        char *const longer = formatted("%s%s%s", l->text, *l->text ? ", " : "", name);

        free(l->text);
        l->text = longer;
    }
}

char *list_imports(const OtherRoutines *others)
{
    Listing listing = {others, formatted("%s", "")};

    twalk_r(others->imported, list_if_lapacks, &listing);
    return listing.text;
}
