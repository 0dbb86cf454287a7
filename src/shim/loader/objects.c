#include "objects.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "contract/types.h"
#include "elf_tables.h"

/* Marks a copy of hoist, so that no copy takes another for a LAPACK. */
#define MARKER "hoist_version"
EXPORT const char *hoist_version(void);

const char *hoist_version(void)
{
    return PACKAGE_VERSION;
}

static const char in_shim;

/* NULL also until the loader has relocated the object. */
static const struct link_map *map_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

Object object_at(const void *address)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return (Object){.name = ""};
    return (Object){found.dlfo_map_start, found.dlfo_map_end, found.dlfo_eh_frame,
                    found.dlfo_link_map->l_name};
}

static bool is_same(const Object *object, const struct dl_find_object *found)
{
    return found->dlfo_map_start == object->start && found->dlfo_map_end == object->end &&
           found->dlfo_eh_frame == object->unwind_table &&
           strcmp(found->dlfo_link_map->l_name, object->name) == 0;
}

bool is_object_at(const Object *object, const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? is_same(object, &found) : !object->start;
}

bool is_newest_object(const Object *object)
{
    struct dl_find_object found;
    return _dl_find_object((void *)object->start, &found) == 0 && !found.dlfo_link_map->l_next &&
           is_same(object, &found);
}

/* Each segment of the main program has a start of its own. */
bool are_in_one_object(const void *a, const void *b)
{
    return map_at(a) == map_at(b);
}

bool is_in_shim(const void *address)
{
    return are_in_one_object(address, &in_shim);
}

typedef struct {
    const void *object;
    void (*visit)(const struct link_map *map, void *data);
    void *data;
} Visit;

static int pay_visit(struct dl_phdr_info *first, size_t size, void *argument)
{
    const Visit *visit = argument;
    const struct link_map *map = map_at(visit->object);

    (void)first;
    (void)size;
    if (map)
        visit->visit(map, visit->data);
    return 1;
}

/* dl_iterate_phdr holds the lock of the list of objects, which no constructor runs under. */
void with_object(const void *object, void (*visit)(const struct link_map *map, void *data), void *data)
{
    dl_iterate_phdr(pay_visit, &(Visit){object, visit, data});
}

static const struct link_map *first_map(const struct link_map *map)
{
    while (map->l_prev)
        map = map->l_prev;
    return map;
}

static size_t count_maps(const struct link_map *any)
{
    size_t count = 0;

    for (const struct link_map *map = first_map(any); map; map = map->l_next)
        count++;
    return count;
}

static bool has_soname(const struct link_map *map, const char *name)
{
    const char *soname = dynamic_string(map, DT_SONAME, 0);
    return soname && strcmp(soname, name) == 0;
}

static bool has_file_name(const struct link_map *map, const char *name)
{
    return strcmp(strchr(name, '/') ? map->l_name : basename(map->l_name), name) == 0;
}

/* The loader knows a file again under another name, such as liblapack.so.3 for OpenBLAS. */
static bool has_link_beside(const struct link_map *map, const char *name)
{
    char path[PATH_MAX];
    struct stat link, file;

    snprintf(path, sizeof path, "%.*s%s", (int)(basename(map->l_name) - map->l_name), map->l_name, name);
    return stat(path, &link) == 0 && stat(map->l_name, &file) == 0 && link.st_dev == file.st_dev &&
           link.st_ino == file.st_ino;
}

static const struct link_map *dependency_named(const struct link_map *any, const char *name)
{
    static bool (*const tests[])(const struct link_map *, const char *) = {has_soname, has_file_name,
                                                                           has_link_beside};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++)
        for (const struct link_map *map = first_map(any); map; map = map->l_next)
            if (tests[i](map, name))
                return map;
    return NULL;
}

static void look_for_shim(const struct link_map *map, void *is_needed)
{
    const char *name;

    for (size_t i = 0; (name = dynamic_string(map, DT_NEEDED, i)); i++)
        *(bool *)is_needed |= strcmp(name, SHIM_FILE) == 0;
}

bool is_linked_to_shim(const void *object)
{
    bool is_needed = false;
    with_object(object, look_for_shim, &is_needed);
    return is_needed;
}

/* The initial objects are the shortest start of the list that holds all its dependencies. */
static void fill_list(const struct link_map *any, void *data)
{
    ObjectList *list = data;
    const struct link_map *last_initial = first_map(any);
    const char *name;

    list->at = (const void **)calloc(count_maps(any), sizeof *list->at);
    for (const struct link_map *map = last_initial; map && list->at; map = map->l_next) {
        if (map_at(map->l_ld) == map)
            list->at[list->count++] = map->l_ld;
        for (size_t i = 0; !list->initial && (name = dynamic_string(map, DT_NEEDED, i)); i++) {
            const struct link_map *needed = dependency_named(map, name);
            for (const struct link_map *later = last_initial; later; later = later->l_next)
                last_initial = later == needed ? later : last_initial;
        }
        if (map == last_initial)
            list->initial = list->count;
    }
}

ObjectList list_objects(void)
{
    ObjectList list = {0};
    with_object(&in_shim, fill_list, &list);
    return list;
}

size_t position_in(ObjectList list, const void *address)
{
    const struct link_map *map = map_at(address);
    size_t position = 0;

    while (position < list.count && map_at(list.at[position]) != map)
        position++;
    return position;
}

typedef struct {
    const char *symbol;
    void *address;
} Search;

static void search_object(const struct link_map *map, void *data)
{
    Search *search = data;

    if (map->l_name[0] && !definition_in(map, MARKER))
        search->address = definition_in(map, search->symbol);
}

/* Breadth first. */
static void search_scope(const struct link_map *root, void *data)
{
    const struct link_map **queue = (const struct link_map **)calloc(count_maps(root), sizeof(void *));
    const Search *search = data;
    const char *name;

    if (!queue)
        return;
    queue[0] = root;
    search_object(root, data);
    for (size_t next = 0, length = 1; next < length; next++)
        for (size_t i = 0; !search->address && (name = dynamic_string(queue[next], DT_NEEDED, i)); i++) {
            const struct link_map *needed = dependency_named(root, name);
            size_t seen = 0;
            while (seen < length && queue[seen] != needed)
                seen++;
            if (needed && seen == length)
                search_object(queue[length++] = needed, data);
        }
    free((void *)queue);
}

void *find_in_object(const void *object, const char *symbol)
{
    Search search = {symbol, NULL};
    with_object(object, search_object, &search);
    return search.address;
}

void *find_in_dependencies(const void *object, const char *symbol)
{
    Search search = {symbol, NULL};
    with_object(object, search_scope, &search);
    return search.address;
}

/* The file's name may be relative to a directory that the program has left, but its origin is absolute. A
 * handle is the object's link_map. */
const char *own_directory(char *directory)
{
    char origin[PATH_MAX] = "", path[2 * PATH_MAX];
    const struct link_map *const map = map_at(&in_shim);

    dlinfo((void *)map, RTLD_DI_ORIGIN, origin);
    snprintf(path, sizeof path, "%s/%s", origin, basename(map->l_name));
    if (!realpath(path, directory))
        return memcpy(directory, origin, sizeof origin);
    *strrchr(directory, '/') = '\0';
    return directory;
}
