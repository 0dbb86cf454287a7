// How the blocks of a cooperative launch wait for each other. A wait that expires raises the call's flag,
// which ends every other wait, and the kernel runs to its end on meaningless values. It never traps: that
// would destroy the program's own CUDA context.
#pragma once

#include "common.cuh"

// A value and a tag that arrive together. The tag says which exchange the value belongs to.
using Word = Pair<uint64_t>;
static_assert(sizeof(Word) == INTEGERS_PER_WORD * sizeof(int64_t));

constexpr uint64_t UNWRITTEN = ~uint64_t(0);

// The bits of a value that is polled for. Only a NaN can look unwritten, and it stays a NaN.
template <class T>
DEVICE uint64_t written_bits(T value)
{
    return smaller(bits_of(value), UNWRITTEN - 1);
}

template <class T>
DEVICE T from_bits(uint64_t bits)
{
    T value;
    set_bits(value, bits);
    return value;
}

// Each thread has its own.
class Waiter
{
public:
    DEVICE explicit Waiter(int *expired) : flag(expired) {}

    // Polls until ready() is true, and returns false if it gives up.
    template <class Ready>
    DEVICE bool until(Ready ready)
    {
        for (uint32_t polls = 1; !ready(); polls++) {
            if (!given_up && polls % POLLS_PER_LOOK == 0 && (polls >= MOST_POLLS || is_raised(flag))) {
                raise_flag(flag);
                given_up = true;
            }
            if (given_up)
                return false;
            let_others_run();
        }
        return true;
    }

    template <class T>
    DEVICE T value_at(const T *place)
    {
        uint64_t bits;
        until([&] { return (bits = load_relaxed(reinterpret_cast<const uint64_t *>(place))) != UNWRITTEN; });
        return from_bits<T>(bits);
    }

private:
    // About ten seconds. Polls are counted, not timed, so a kernel that is switched out for another process
    // does not age. The flag lies across the bus, so it is read rarely.
    static constexpr uint32_t MOST_POLLS = MINIATURE ? 1 << 16 : 1 << 24, POLLS_PER_LOOK = 1 << 10;

    int *flag;
    bool given_up = false;
};

template <class T>
DEVICE void publish(T *place, T value)
{
    store_relaxed(reinterpret_cast<uint64_t *>(place), written_bits(value));
}

// After a block has passed, it sees what all blocks wrote before they arrived.
class GridBarrier
{
public:
    DEVICE GridBarrier(uint32_t *zeroed_counter, int *expired) : counter(zeroed_counter), waiter(expired) {}

    DEVICE void pass()
    {
        arrivals += uint32_t(block_count());
        sync_block();
        if (thread_index() == 0) {
            increment_release(counter);
            waiter.until([&] { return load_acquire(counter) >= arrivals; });
        }
        sync_block();
    }

private:
    uint32_t *counter;
    uint32_t arrivals = 0;
    Waiter waiter;
};
