// platform.h's card and memory. Memory that a call has not written holds NaNs.
#include <cstdlib>
#include <cstring>

#include "sanitizers.h"
#include "streams.h"

namespace
{

constexpr Card CARD = {.multiprocessors = 4,
                       .shared_bytes = 99 << 10,
                       .memory_bytes = 1 << 30,
                       .miniature = true,
                       .slow_doubles = false};
constexpr size_t ALIGNMENT = 256;

// A NaN in both precisions. It is not the one that means "unwritten", so that a buffer that nobody marked is
// noticed.
constexpr uint64_t GARBAGE = 0x7ff8dead7ff8beef;

size_t bytes_of(Matrix a)
{
    return size_t(a.rows * element_size(a.type));
}

} // namespace

// To the cost model it is an H100, or with HOIST_TEST_CARD set, a gaming card.
bool platform_open(Card *card, CardFacts *facts)
{
    *card = CARD;
    card->slow_doubles = getenv("HOIST_TEST_CARD") != nullptr;
    *facts = card->slow_doubles ? CardFacts{"Emulated gaming card", 46, 29000, 450, 32}
                                : CardFacts{"Emulated H100", 132, 66900, 66900, 64};
    return true;
}

Error platform_enter(Visit *)
{
    return nullptr;
}

void platform_leave(const Visit *) {}

Error platform_generation(uint64_t *generation)
{
    *generation = 1;
    return nullptr;
}

void *device_allocate(size_t bytes)
{
    return aligned_alloc(ALIGNMENT, bytes);
}

void device_free(void *memory)
{
    free(memory);
}

void device_mark(void *memory, size_t bytes, bool usable)
{
    emulator::set_addressable(memory, bytes, usable);
    for (size_t i = 0; usable && i < bytes / sizeof GARBAGE; i++)
        static_cast<uint64_t *>(memory)[i] = GARBAGE;
}

Error pinned_allocate(void **memory, size_t bytes)
{
    *memory = malloc(bytes);
    return *memory ? nullptr : "out of memory";
}

Error stream_copy(Stream *stream, Matrix from, Matrix to)
{
    return emulator::queue(stream, [=] {
        for (int64_t j = 0; j < from.cols; j++)
            memcpy(columns(to, j, 1).data, columns(from, j, 1).data, bytes_of(from));
    });
}

Error stream_fill(Stream *stream, Matrix a, unsigned char byte)
{
    return emulator::queue(stream, [=] {
        for (int64_t j = 0; j < a.cols; j++)
            memset(columns(a, j, 1).data, byte, bytes_of(a));
    });
}

Error emulator::queue_grid(Stream *stream, Grid grid, std::function<void()> kernel)
{
    if (grid.blocks < 1 || grid.shared_bytes > size_t(CARD.shared_bytes) ||
        (grid.cooperative && grid.blocks > CARD.multiprocessors))
        reject("the card cannot run this grid");
    return queue(stream, [grid, kernel = std::move(kernel)] { run_grid(grid, kernel); });
}
