// platform.h's streams and events. An operation runs only when something waits for it, so work that lacks a
// dependency sees stale data. It runs on the thread that waits, under one lock.
#include "streams.h"

#include <deque>
#include <mutex>

struct Stream {
    std::deque<std::function<void()>> operations;
    int64_t finished = 0;
};

struct Event {
    Stream *stream = nullptr;
    int64_t operations = 0;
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
    return {stream, stream->finished + int64_t(stream->operations.size())};
}

} // namespace

Error emulator::queue(Stream *stream, std::function<void()> operation)
{
    const std::scoped_lock held(lock);
    stream->operations.push_back(std::move(operation));
    if (stream == borrowed)
        reach(end_of(stream));
    return nullptr;
}

Error stream_create(Stream **created, StreamKind)
{
    *created = new Stream;
    return nullptr;
}

Stream *stream_borrow(void *)
{
    return borrowed;
}

Error stream_wait(Stream *stream, Event *event)
{
    return emulator::queue(stream, [recorded = *event] { reach(recorded); });
}

Error stream_finish(Stream *stream)
{
    const std::scoped_lock held(lock);
    reach(end_of(stream));
    return nullptr;
}

Error event_create(Event **event)
{
    *event = new Event;
    return nullptr;
}

Error event_record(Event *event, Stream *stream)
{
    const std::scoped_lock held(lock);
    *event = end_of(stream);
    return nullptr;
}

Error event_finish(Event *event)
{
    const std::scoped_lock held(lock);
    reach(*event);
    return nullptr;
}
