// Runs a grid on the host, with one fiber for each CUDA thread. One grid runs at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "gpu/kernels/kernels.h"

namespace emulator
{

void run_grid(Grid grid, const std::function<void()> &kernel);

// Queues run_grid on a stream.
Error queue_grid(Stream *stream, Grid grid, std::function<void()> kernel);

// Prints the message and ends the process. For mistakes in the code under test.
[[noreturn]] void reject(const char *message);

// The rest is for kernels.

int thread_index();
int thread_count();
int block_index();
int block_count();
char *shared_memory();

void sync_block();
void let_others_run();

// Warp operations order no memory, and ThreadSanitizer is not told otherwise.
void shuffle(void *value, size_t bytes, int lane);
void gather(const void *value, size_t bytes, void *of_all_lanes);

} // namespace emulator
