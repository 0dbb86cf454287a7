// Injected faults, and the list of all that has been allocated.
#include "faults.h"

#include <atomic>
#include <map>
#include <mutex>

#include "contract/types.h"
#include "device_memory.h"

namespace
{

std::atomic<Fault> planned;
std::atomic<int64_t> left;
std::atomic<bool> crowded;
std::atomic<uint64_t> resets;

// Calls may come during the exit, so it is never destroyed.
std::mutex lock;
auto &owned = *new std::map<void *, std::shared_ptr<void>>; // NOLINT(*-throwing-static-initialization)

void inject(Fault fault, int64_t spared)
{
    left = spared;
    planned = fault;
}

bool has_struck()
{
    return left < 0;
}

void reset()
{
    const std::scoped_lock held(lock);
    owned.clear();
    resets++;
}

void crowd(bool is_full)
{
    crowded = is_full;
}

int64_t resources()
{
    const std::scoped_lock held(lock);
    return int64_t(owned.size());
}

} // namespace

// Relaxed, so that ThreadSanitizer sees no order between kernels here.
bool emulator::strikes(Fault kind)
{
    return planned.load(std::memory_order_relaxed) == kind && left-- == 0;
}

bool emulator::has_crashed()
{
    return planned.load(std::memory_order_relaxed) == CRASH && has_struck();
}

bool emulator::is_crowded()
{
    return crowded;
}

uint64_t emulator::generation()
{
    return resets + 1;
}

void *emulator::own(std::shared_ptr<void> resource)
{
    const std::scoped_lock held(lock);
    void *const address = resource.get();
    owned[address] = std::move(resource);
    return address;
}

void emulator::disown(void *resource)
{
    const std::scoped_lock held(lock);
    owned.erase(resource);
}

extern "C" EXPORT const EmulatorControl hoist_emulator = {
    inject, has_struck, reset, crowd, emulator::mapped_bytes, resources};
