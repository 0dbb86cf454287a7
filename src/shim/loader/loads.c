#include "loads.h"

#include "base/hash.h"
#include "contract/types.h"
#include "objects.h"
#include "system_lapack.h"

_Atomic uint64_t load_count = 1;

enum { PLACES = 1021 };

/* Hashes of the names of the objects that have called the hook. One that is displaced only loses time. */
static _Atomic uint64_t counted[PLACES];

static uint64_t hash_of(const void *object)
{
    const char *const name = object_at(object).name;
    return add_bytes(EMPTY_HASH, name, strlen(name));
}

bool is_counted(const void *object)
{
    const uint64_t hash = hash_of(object);
    return counted[hash % PLACES] == hash;
}

/* A plugin's constructor may wait for other threads' calls, and those could not load anything. So LAPACK is
 * loaded before it runs. */
void note_load(const void *object)
{
    const uint64_t hash = hash_of(object);

    counted[hash % PLACES] = hash;
    if (is_linked_to_shim(object))
        load_for_plugins();
}
