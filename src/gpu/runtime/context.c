#include "context.h"

#include <assert.h>
#include <string.h>

const char CARD_IS_FULL[] = "the card is out of memory";

Call *on_stream(Call *call, int stream)
{
    return &call->context->calls[stream];
}

int device_count(const Call *call)
{
    return call->context->team.size;
}

Call *on_device(Call *call, int device)
{
    return &call->context->team.members[device]->calls[call - call->context->calls];
}

int devices_per_card(const Call *call)
{
    const Team *team = &call->context->team;
    int most = 1;

    for (int i = 0; i < team->size; i++) {
        int count = 0;
        for (int k = i; k < team->size; k++)
            count += team->members[k]->card.number == team->members[i]->card.number;
        most = (int)max(most, count);
    }
    return most;
}

const Terms *terms(const Call *call)
{
    return &first_context(call)->terms;
}

void report_found(Call *call, int64_t count)
{
    first_context(call)->found = count;
}

Stream *stream_of(const Call *call)
{
    return call->stream;
}

Blas *blas_of(const Call *call)
{
    return call->context->blas;
}

const Card *card(const Call *call)
{
    return &call->context->card;
}

int *expiry_flag(const Call *call)
{
    return &first_context(call)->mailbox->expired;
}

void fail(Call *call, Outcome outcome, Error error)
{
    Outcome so_far = SOLVED;
    if (atomic_compare_exchange_strong(&first_context(call)->outcome, &so_far, outcome))
        first_context(call)->error = error;
}

void check(Call *call, Error error)
{
    if (error)
        fail(call, DEVICE_ERROR, error);
}

bool failed(Call *call)
{
    if (first_context(call)->mailbox && __atomic_load_n(expiry_flag(call), __ATOMIC_RELAXED))
        fail(call, DEVICE_ERROR, "a wait between blocks expired");
    if (is_abandoned(first_context(call)->port))
        fail(call, ABANDONED, NULL);
    return first_context(call)->outcome != SOLVED;
}

void follow(Call *call, Call *leader)
{
    if (!failed(call))
        check(call, event_record(leader->context->order, leader->stream));
    if (!failed(call))
        check(call, stream_wait(call->stream, leader->context->order));
}

void join_devices(Call *call)
{
    for (int i = 1; i < device_count(call); i++)
        follow(on_device(call, 0), on_device(call, i));
    for (int i = 1; i < device_count(call); i++)
        follow(on_device(call, i), on_device(call, 0));
}

void finish_streams(Call *call)
{
    for (int i = 0; i < STREAMS; i++)
        if (on_stream(call, i)->stream)
            check(call, stream_finish(on_stream(call, i)->stream));
}

void finish_devices(Call *call)
{
    for (int i = 0; i < device_count(call); i++)
        finish_streams(on_device(call, i));
}

void await_stream(Call *call)
{
    check(call, stream_finish(call->stream));
}

void fetch(Call *call, Matrix from, void *to)
{
    const size_t bytes = (size_t)(from.rows * element_size(from.type));
    Matrix pinned = from;

    assert(from.cols == 1 && bytes <= sizeof call->context->mailbox->fetched);
    pinned.data = (char *)call->context->mailbox->fetched;
    if (!failed(call))
        check(call, stream_copy(call->stream, from, pinned));
    await_stream(call);
    if (failed(call))
        memset(to, 0, bytes);
    else
        memcpy(to, pinned.data, bytes);
}
