/* FNV-1a. */
#ifndef HOIST_HASH_H
#define HOIST_HASH_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static inline uint64_t add_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): it cannot follow an array's bytes
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
