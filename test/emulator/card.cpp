// platform.h's cards and memory. Memory that a call has not written holds NaNs.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "sanitizers.h"
#include "streams.h"

namespace
{

constexpr int MULTIPROCESSORS = 4, SHARED_BYTES = 99 << 10;
constexpr int64_t MEMORY_BYTES = 1 << 30;
constexpr size_t ALIGNMENT = 256;

// A NaN in both precisions. It is not the one that means "unwritten", so that a buffer that nobody marked is
// noticed.
constexpr uint64_t GARBAGE = 0x7ff8dead7ff8beef;

size_t bytes_of(Matrix a)
{
    return size_t(a.rows * element_size(a.type));
}

// HOIST_TEST_CARD has a letter for each card.
const char *cards()
{
    const char *letters = getenv("HOIST_TEST_CARD");
    return letters ? letters : "h";
}

Devices chosen;

// Those that each device has been connected to.
emulator::DeviceSet peers[MOST_DEVICES];

emulator::DeviceSet reach_of(int device)
{
    emulator::DeviceSet reach = 0;

    for (int d = 0; d < chosen.count; d++)
        if (chosen.cards[d] == chosen.cards[device])
            reach |= 1U << d | peers[d];
    return reach;
}

void check_grid(Grid grid)
{
    if (grid.blocks < 1 || grid.shared_bytes > size_t(SHARED_BYTES) ||
        (grid.cooperative && grid.blocks > MULTIPROCESSORS))
        emulator::reject("the card cannot run this grid");
}

// Changes each number of the middle column.
template <class Real>
void corrupt(Matrix a)
{
    Real *const column = reinterpret_cast<Real *>(columns(a, a.cols / 2, 1).data);
    for (size_t i = 0; i < bytes_of(a) / sizeof(Real); i++)
        column[i] = column[i] * Real(1.5) + Real(0.25);
}

} // namespace

Error platform_count(int *count)
{
    *count = int(strlen(cards()));
    return *count ? nullptr : "no card is emulated";
}

// An (h)100 or a (g)aming card; or an H100 in e(x)clusive mode, on (p)CIe alone, with a (b)roken link, which
// stays unconnected, or nearly (f)ull.
Error platform_describe(int number, CardFacts *facts)
{
    *facts = cards()[number] == 'g' ? CardFacts{"Emulated gaming card", 46, 29000, 450, 32, MEMORY_BYTES}
                                    : CardFacts{"Emulated H100", 132, 66900, 66900, 64, MEMORY_BYTES};
    return cards()[number] == 'x' ? "it is in exclusive or prohibited mode" : nullptr;
}

bool platform_are_linked(const Devices *devices)
{
    for (int i = 0; i < devices->count; i++)
        if (devices->cards[i] != devices->cards[0] &&
            (strchr("gp", cards()[devices->cards[i]]) || strchr("gp", cards()[devices->cards[0]])))
            return false;
    return true;
}

Error platform_connect(int device, int peer)
{
    if (!platform_are_linked(&chosen))
        emulator::reject("cards that are not linked are connected");
    if (cards()[chosen.cards[device]] != 'b')
        peers[device] |= 1U << peer;
    return nullptr;
}

void platform_open(const Devices *devices, Card *card)
{
    chosen = *devices;
    card->multiprocessors = MULTIPROCESSORS;
    card->shared_bytes = SHARED_BYTES;
    emulator::open_control();
}

bool platform_is_broken()
{
    return emulator::has_crashed();
}

Stream *stream_borrow(void *, Card *card)
{
    card->shared_bytes = SHARED_BYTES;
    return *cards() ? emulator::programs_stream() : nullptr;
}

uint64_t device_room(int device)
{
    constexpr int64_t LEFT_WHEN_NEARLY_FULL = 220000;
    const int64_t ours = cards()[chosen.cards[device]] == 'f' ? LEFT_WHEN_NEARLY_FULL : MEMORY_BYTES;

    return emulator::is_crowded() ? 0 : uint64_t(ours - emulator::mapped_bytes(emulator::ALL_DEVICES));
}

void *device_allocate(int device, size_t bytes)
{
    if (device_room(device) < bytes || emulator::strikes(ALLOCATION_FAULT))
        return nullptr;
    return emulator::own(emulator::map_memory(device, bytes));
}

void device_free(int, void *memory)
{
    emulator::disown(memory);
}

void device_mark(void *memory, size_t bytes, bool usable)
{
    emulator::set_addressable(memory, bytes, usable);
    if (usable)
        emulator::run_now(
            [=] { std::fill_n(static_cast<uint64_t *>(memory), bytes / sizeof GARBAGE, GARBAGE); });
}

Error pinned_allocate(int, void **memory, size_t bytes)
{
    if (emulator::strikes(ALLOCATION_FAULT))
        return "an injected failure to pin memory";
    *memory = emulator::own({aligned_alloc(ALIGNMENT, size_t(round_up(int64_t(bytes), ALIGNMENT))), free});
    return nullptr;
}

void pinned_free(int, void *memory)
{
    emulator::disown(memory);
}

Error host_pin(int, void *memory, size_t)
{
    if (emulator::strikes(ALLOCATION_FAULT))
        return "an injected failure to pin memory";
    emulator::own({memory, [](void *) {}});
    return nullptr;
}

void host_unpin(int, void *memory)
{
    emulator::disown(memory);
}

Error stream_copy(Stream *stream, Matrix from, Matrix to)
{
    return emulator::queue(stream, COPY_FAULT, [=] {
        emulator::expose(1U << emulator::device_of(stream) | emulator::owner_of(from.data));
        for (int64_t j = 0; j < from.cols; j++)
            memcpy(columns(to, j, 1).data, columns(from, j, 1).data, bytes_of(from));
        if (to.type <= COMPLEX128 && emulator::strikes(CORRUPTION))
            real_type(to.type) == REAL32 ? corrupt<float>(to) : corrupt<double>(to);
    });
}

Error stream_fill(Stream *stream, Matrix a, unsigned char byte)
{
    return emulator::queue(stream, COPY_FAULT, [=] {
        for (int64_t j = 0; j < a.cols; j++)
            memset(columns(a, j, 1).data, byte, bytes_of(a));
    });
}

Error emulator::queue_grid(Launch launch)
{
    Stream *const stream = launch.stream;

    check_grid(launch.grid);
    launch.reach = 1U << device_of(stream);
    return queue(stream, LAUNCH_FAULT, [launches = std::vector{std::move(launch)}] { run_grids(launches); });
}

Error emulator::queue_grids(std::vector<Launch> launches)
{
    Stream *const first = launches.front().stream;

    for (Launch &launch : launches) {
        check_grid(launch.grid);
        launch.reach = reach_of(device_of(launch.stream));
        order_after(first, launch.stream);
    }
    const Error error = queue(first, LAUNCH_FAULT, [launches] { run_grids(launches); });
    for (const Launch &launch : launches)
        order_after(launch.stream, first);
    return error;
}
