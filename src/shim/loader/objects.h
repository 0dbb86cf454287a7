/* Questions about the loaded objects. The answers come from their own tables, because dlsym and dlopen wait
 * for any constructor that is running, and that may be waiting for the caller. An object is named by an
 * address in it. */
#ifndef HOIST_OBJECTS_H
#define HOIST_OBJECTS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "function.h"

#define SHIM_FILE "libhoist.so.0"

/* A loaded object, described well enough to tell it from one that takes its place after a dlclose. Code that
 * is in no object, such as a JIT's, has start == NULL. */
typedef struct {
    const void *start, *end, *unwind_table;
    const char *name; /* the loader's; "" for the main program */
} Object;

/* These three take no lock. The last is also false once another object has been loaded. */
Object object_at(const void *address);
bool is_object_at(const Object *object, const void *address);
bool is_newest_object(const Object *object);

bool are_in_one_object(const void *a, const void *b);
bool is_in_shim(const void *address);
bool is_linked_to_shim(const void *object);

/* An address in each loaded object, in the order of loading. The caller frees them. */
typedef struct {
    const void **at;
    size_t count;
    size_t initial; /* so many came with the program. They are in the global scope, and stay. */
} ObjectList;

ObjectList list_objects(void);

/* The count if it is in none. */
size_t position_in(ObjectList list, const void *address);

/* These return NULL for the definitions of the main program and of every copy of hoist. The second looks in
 * the object and its dependencies, as the loader would. */
void *find_in_object(const void *object, const char *symbol);
void *find_in_dependencies(const void *object, const char *symbol);

/* Calls visit while the object cannot be unloaded, if it is still there. */
struct link_map;
void with_object(const void *object, void (*visit)(const struct link_map *map, void *data), void *data);

/* That of the shim's own file, with links resolved. It takes PATH_MAX bytes, and returns them. */
const char *own_directory(char *directory);

#endif
