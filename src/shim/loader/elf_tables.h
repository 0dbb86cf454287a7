/* The dynamic section of one loaded object. */
#ifndef HOIST_ELF_TABLES_H
#define HOIST_ELF_TABLES_H

#include <link.h>
#include <stdbool.h>

/* Its own definition, or NULL. */
void *definition_in(const struct link_map *map, const char *symbol);

/* The text of entry i among those with a tag such as DT_NEEDED, or NULL. */
const char *dynamic_string(const struct link_map *map, int64_t tag, size_t i);

/* The places in which the loader puts the symbol's address for it. Returns how many it has stored. */
size_t find_slots(const struct link_map *map, const char *symbol, const char **slots, size_t room);

#endif
