#include "device_memory.h"

#include <sys/mman.h>

#include <map>
#include <mutex>

#include "sanitizers.h"

namespace emulator
{
namespace
{

struct Mapping {
    size_t bytes;
    DeviceSet owner;
    bool is_exposed;
};

// Other threads may be running during the exit, so it is never destroyed.
std::mutex lock;
auto &mappings = *new std::map<char *, Mapping, std::less<>>; // NOLINT(*-throwing-static-initialization)

void unmap(void *memory)
{
    const std::scoped_lock held(lock);
    const size_t bytes = mappings.extract(static_cast<char *>(memory)).mapped().bytes;

    set_addressable(memory, bytes, true);
    munmap(memory, bytes);
}

} // namespace

std::shared_ptr<void> map_memory(int device, size_t bytes)
{
    void *const memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const std::scoped_lock held(lock);

    if (memory == MAP_FAILED)
        return nullptr;
    mappings[static_cast<char *>(memory)] = {bytes, 1U << device, false};
    return {memory, unmap};
}

DeviceSet owner_of(const void *place)
{
    const std::scoped_lock held(lock);
    auto after = mappings.upper_bound(static_cast<const char *>(place));

    if (after == mappings.begin())
        return 0;
    const auto &[start, mapping] = *--after;
    return place < start + mapping.bytes ? mapping.owner : 0;
}

void expose(DeviceSet devices)
{
    const std::scoped_lock held(lock);

    for (auto &[start, mapping] : mappings)
        if (mapping.is_exposed != bool(mapping.owner & devices)) {
            mapping.is_exposed = !mapping.is_exposed;
            mprotect(start, mapping.bytes, mapping.is_exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
        }
}

int64_t mapped_bytes(DeviceSet devices)
{
    const std::scoped_lock held(lock);
    size_t sum = 0;

    for (const auto &[start, mapping] : mappings)
        sum += mapping.owner & devices ? mapping.bytes : 0;
    return int64_t(sum);
}

} // namespace emulator
