// platform.h's streams and events. An operation runs only when something waits for it, so work that lacks a
// dependency sees stale data. It runs on the thread that waits, under one lock.
#include "streams.h"

#include "gpu/batch/launcher.h"

#include <deque>
#include <mutex>

struct Stream {
    int device = 0;
    std::deque<std::function<void()>> operations;
    int64_t finished = 0;
};

struct Event {
    Stream *stream = nullptr;
    int64_t operations = 0;
    int device = 0;
};

namespace
{

std::mutex lock;

// The program has no way to wait for an emulated stream, so the one that it lends runs each operation at
// once.
Stream *const borrowed = new Stream; // NOLINT(*-throwing-static-initialization)

void reach(Event event)
{
    while (event.stream && event.stream->finished < event.operations) {
        event.stream->operations.front()();
        event.stream->operations.pop_front();
        event.stream->finished++;
    }
}

Event end_of(Stream *stream)
{
    return {stream, stream->finished + int64_t(stream->operations.size()), stream->device};
}

Error status()
{
    return emulator::has_crashed() ? "an injected crash" : nullptr;
}

template <class T>
Error create(int device, T **created)
{
    if (emulator::strikes(ALLOCATION_FAULT))
        return "an injected failure to create something";
    *created = static_cast<T *>(emulator::own(std::make_shared<T>()));
    (*created)->device = device;
    return nullptr;
}

Error append(Stream *stream, std::function<void()> operation)
{
    const std::scoped_lock held(lock);
    stream->operations.push_back(std::move(operation));
    if (stream == borrowed)
        reach(end_of(stream));
    return nullptr;
}

} // namespace

Error emulator::queue(Stream *stream, Fault kind, std::function<void()> operation)
{
    strikes(SIGNAL);
    if (strikes(kind))
        return "an injected failure to queue something";
    return append(stream, [device = stream->device, operation = std::move(operation)] {
        expose(1U << device);
        if (!has_crashed() && !strikes(CRASH))
            operation();
        strikes(SIGNAL);
    });
}

int emulator::device_of(const Stream *stream)
{
    return stream->device;
}

void emulator::order_after(Stream *stream, Stream *leader)
{
    Event end = {.device = leader->device};
    event_record(&end, leader);
    stream_wait(stream, &end);
}

void emulator::run_now(const std::function<void()> &operation)
{
    const std::scoped_lock held(lock);
    expose(ALL_DEVICES);
    operation();
}

Error stream_create(int device, Stream **created, StreamKind)
{
    return create(device, created);
}

Stream *emulator::programs_stream()
{
    return borrowed;
}

Error stream_select(Stream *)
{
    return nullptr;
}

// The emulator has the kernels for batches in itself.
extern "C" const BatchLauncher BATCH_LAUNCHER;

const void *platform_batch_symbol(const char *)
{
    return &BATCH_LAUNCHER;
}

Error stream_wait(Stream *stream, Event *event)
{
    return append(stream, [recorded = *event] { reach(recorded); });
}

Error stream_finish(Stream *stream)
{
    const std::scoped_lock held(lock);
    reach(end_of(stream));
    return status();
}

Error event_create(int device, Event **event)
{
    return create(device, event);
}

Error event_record(Event *event, Stream *stream)
{
    const std::scoped_lock held(lock);
    if (event->device != stream->device)
        emulator::reject("an event is recorded on another device's stream");
    *event = end_of(stream);
    return nullptr;
}

Error event_finish(int, Event *event)
{
    const std::scoped_lock held(lock);
    reach(*event);
    return status();
}

// Every other query finds the event unfinished, so that both answers are taken.
Error event_query(int device, Event *event, bool *is_finished)
{
    static thread_local bool was_refused;
    std::unique_lock held(lock);

    was_refused = !was_refused && event->stream && event->stream->finished < event->operations;
    held.unlock();
    *is_finished = !was_refused;
    return was_refused ? nullptr : event_finish(device, event);
}
