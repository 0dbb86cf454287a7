#pragma once

#include <functional>

#include "faults.h"
#include "fibers.h"

namespace emulator
{

// kind is the fault that can keep it from being queued. The operation reaches the memory of the stream's
// device.
Error queue(Stream *stream, Fault kind, std::function<void()> operation);

Stream *programs_stream();
int device_of(const Stream *stream);

// What is queued on stream from now on waits for what is queued on leader so far.
void order_after(Stream *stream, Stream *leader);

// Between two operations, with all memory exposed.
void run_now(const std::function<void()> &operation);

} // namespace emulator
