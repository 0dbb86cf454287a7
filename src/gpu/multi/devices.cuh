// Kernels that span several devices: which columns each has, how they exchange values, and their launch.
#pragma once

#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

// Runs of 2^shift columns go to the devices in turn, and this one has run number phase. It has its own run of
// blocks in the grid.
struct CyclicShare {
    int devices, phase, shift;
    int first_block, own_blocks;

    DEVICE int block() const
    {
        return block_index() - first_block;
    }

    DEVICE int blocks() const
    {
        return own_blocks;
    }

    DEVICE bool owns(int column) const
    {
        return (column >> shift) % devices == phase;
    }

    DEVICE int local(int column) const
    {
        return ((column >> shift) / devices << shift) + column % (1 << shift);
    }

    DEVICE int global(int column) const
    {
        return (((column >> shift) * devices + phase) << shift) + column % (1 << shift);
    }
};

// In each round, every device posts a value in a slot, and reads those of all devices. Each word has 4 bytes
// of the value and the round's number, so nothing needs a fence. The board starts as zeros.
//
// Two rounds take turns in memory. Whoever posts in one must have read the one before from the same block of
// each device, which has then finished with the one before that.
template <class T>
struct Board {
    static constexpr int WORDS = sizeof(T) / sizeof(uint32_t);

    uint64_t *copies[MOST_DEVICES]; // one on each device, or one for all in pinned memory
    const uint64_t *nearest;
    int copy_count, devices, device, slots;

    static int64_t words(int devices, int64_t slots)
    {
        return 2 * slots * devices * WORDS;
    }

    DEVICE void post(int round, int slot, T value) const
    {
        const Parts parts = same_bits<Parts>(value);

        for (int i = 0; i < copy_count; i++)
#pragma unroll
            for (int k = 0; k < WORDS; k++)
                store_across_cards(copies[i] + place(round, device, k, slot),
                                   uint64_t(round + 1) << 32 | parts.at[k]);
    }

    DEVICE T read(int round, int from, int slot, int *expired) const
    {
        Parts parts;

        Waiter(expired).until([&] {
            bool is_whole = true;
#pragma unroll
            for (int k = 0; k < WORDS; k++) {
                const uint64_t word = load_across_cards(nearest + place(round, from, k, slot));
                parts.at[k] = uint32_t(word);
                is_whole &= word >> 32 == uint64_t(round) + 1;
            }
            return is_whole;
        });
        return same_bits<T>(parts);
    }

private:
    struct Parts {
        uint32_t at[WORDS];
    };

    DEVICE int place(int round, int from, int word, int slot) const
    {
        return ((round % 2 * devices + from) * WORDS + word) * slots + slot;
    }
};

// The arguments of the devices that share one launch.
template <class Arguments>
struct Together {
    Arguments of[MOST_DEVICES];
    int blocks_each;

    DEVICE const Arguments &mine() const
    {
        return of[block_index() / blocks_each];
    }
};

// CUDA promises that blocks run at once only within one cooperative launch, so the devices of a card share
// one. make(device, its first block) returns a device's arguments, and grid is that of one device.
template <class Arguments, class Make>
void launch_on_all_devices(Call *call, void (*kernel)(Together<Arguments>), Grid grid, Make make)
{
    Together<Arguments> arguments[MOST_DEVICES] = {};
    Grid grids[MOST_DEVICES] = {};
    Stream *streams[MOST_DEVICES] = {};
    Call *hosts[MOST_DEVICES] = {};
    int launch_of[MOST_DEVICES] = {}, count = 0;

    for (int device = 0; device < device_count(call); device++) {
        Call *const own = on_device(call, device);
        const auto has_room = [&](int i) {
            return card(hosts[i])->number == card(own)->number &&
                   grids[i].blocks < grid.blocks * TUNED(devices_in_a_launch);
        };
        int &i = launch_of[device];

        while (i < count && !has_room(i))
            i++;
        if (i == count) {
            hosts[count++] = own;
            streams[i] = stream_of(own);
            grids[i] = {0, grid.threads, grid.shared_bytes, true};
            arguments[i].blocks_each = grid.blocks;
        } else {
            follow(hosts[i], own);
        }
        arguments[i].of[grids[i].blocks / grid.blocks] = make(device, grids[i].blocks);
        grids[i].blocks += grid.blocks;
    }
    if (failed(call))
        return;
    check(call, start_kernels(count, streams, kernel, grids, arguments));
    // Those that did start must not wait for the others.
    if (failed(call))
        __atomic_store_n(expiry_flag(call), 1, __ATOMIC_RELAXED);
    for (int device = 0; device < device_count(call); device++)
        if (hosts[launch_of[device]] != on_device(call, device))
            follow(on_device(call, device), hosts[launch_of[device]]);
}
