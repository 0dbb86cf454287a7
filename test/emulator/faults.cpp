// Injected faults, and the list of all that has been allocated.
#include "faults.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <map>
#include <mutex>

#include "device_memory.h"

namespace
{

EmulatorControl unshared, *control = &unshared;
std::atomic<bool> crashed;

// Other threads may be running during the exit, so it is never destroyed.
std::mutex lock;
auto &owned = *new std::map<void *, std::shared_ptr<void>>; // NOLINT(*-throwing-static-initialization)

void publish()
{
    POKE(control->resources, int64_t(owned.size()));
    for (int device = 0; device < SHOWN_DEVICES; device++)
        POKE(control->device_bytes[device], emulator::mapped_bytes(1U << device));
}

} // namespace

void emulator::open_control()
{
    const char *const path = getenv("HOIST_TEST_CONTROL");
    const int file = path ? open(path, O_RDWR) : -1;

    if (file < 0)
        return;
    control = static_cast<EmulatorControl *>(
        mmap(nullptr, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    close(file);
    POKE(control->worker, getpid());
    publish();
}

// Relaxed, so that ThreadSanitizer sees no order between kernels here.
bool emulator::strikes(Fault kind)
{
    if (PEEK(control->fault) != kind || __atomic_fetch_sub(&control->spared, 1, __ATOMIC_RELAXED) != 0)
        return false;
    if (kind == CRASH)
        crashed = true;
    if (kind == SIGNAL)
        kill(PEEK(control->victim) ? pid_t(PEEK(control->victim)) : getpid(), int(PEEK(control->signal)));
    return true;
}

bool emulator::has_crashed()
{
    return crashed.load(std::memory_order_relaxed);
}

bool emulator::is_crowded()
{
    return PEEK(control->is_crowded);
}

void *emulator::own(std::shared_ptr<void> resource)
{
    const std::scoped_lock held(lock);
    void *const address = resource.get();
    owned[address] = std::move(resource);
    publish();
    return address;
}

void emulator::disown(void *resource)
{
    const std::scoped_lock held(lock);
    owned.erase(resource);
    publish();
}
