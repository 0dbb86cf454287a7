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
    if (is_abandoned(first_context(call)->problem))
        fail(call, EXITING, NULL);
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

void fetch(Call *call, Matrix from, void *to)
{
    const size_t bytes = (size_t)(from.rows * element_size(from.type));
    Matrix pinned = from;

    assert(from.cols == 1 && bytes <= sizeof call->context->mailbox->fetched);
    pinned.data = (char *)call->context->mailbox->fetched;
    if (!failed(call))
        check(call, stream_copy(call->stream, from, pinned));
    check(call, stream_finish(call->stream));
    if (failed(call))
        memset(to, 0, bytes);
    else
        memcpy(to, pinned.data, bytes);
}

/* A reset of the device has destroyed all of these already. */
static void forget_resources(Context *context)
{
    context->blas = NULL;
    context->order = NULL;
    context->mailbox = NULL;
    forget_arena(&context->arena);
    for (int i = 0; i < STREAMS; i++)
        context->calls[i].stream = NULL;
    forget_copy_resources(context->copiers);
}

/* Carries on from where an earlier attempt stopped, for example on a full card. */
static Error create_resources(Context *context)
{
    const int device = context->device;
    Error error = context->blas ? NULL : blas_open(device, &context->blas);

    for (int i = 0; i < STREAMS && !error; i++)
        if (!context->calls[i].stream)
            error = stream_create(device, &context->calls[i].stream,
                                  i == FOREGROUND ? STREAM_URGENT : STREAM_ORDINARY);
    if (!error && !context->order)
        error = event_create(device, &context->order);
    if (!error && !context->mailbox)
        error = pinned_allocate(device, (void **)&context->mailbox, sizeof *context->mailbox);
    return error ? error
                 : create_copy_resources(context->copiers, device, context == context->team.members[0]);
}

static Error enlist(Context *context, const Team *team)
{
    uint64_t generation = 0;
    const Error error = platform_generation(context->device, &generation);

    context->team = *team;
    for (int i = 0; i < STREAMS; i++)
        context->calls[i].context = context;
    if (generation != context->generation)
        forget_resources(context);
    context->generation = generation;
    return error ? error : create_resources(context);
}

static Error connect_devices(const Team *team)
{
    Error error = NULL;

    for (int i = 0; i < team->size; i++)
        for (int k = 0; k < team->size && !error; k++)
            if (k != i && team->members[i]->card.is_linked)
                error = platform_connect(team->members[i]->device, team->members[k]->device);
    return error;
}

Call *begin_call(const Team *team, const Problem *problem)
{
    Context *const first = team->members[0];
    Call *call = &first->calls[FOREGROUND];
    Error error = NULL;

    for (int i = 0; i < team->size; i++) {
        const Error own = enlist(team->members[i], team);
        error = error ? error : own;
    }
    if (!error)
        error = connect_devices(team);

    if (first->mailbox)
        first->mailbox->expired = 0;
    first->problem = problem;
    first->outcome = SOLVED;
    first->error = NULL;
    first->written = first->never_fits = false;
    if (error)
        fail(call, outcome_of(error), error);
    return call;
}

void finish_streams(Call *call)
{
    for (int i = 0; i < STREAMS; i++)
        if (on_stream(call, i)->stream)
            check(call, stream_finish(on_stream(call, i)->stream));
}

Result end_call(Call *call, int64_t info)
{
    const Context *const first = call->context;

    await_transfers(call);
    for (int i = 0; i < device_count(call); i++)
        finish_streams(on_device(call, i));
    empty_arenas(call);

    if (!failed(call))
        return (Result){.outcome = SOLVED, .info = info, .devices = device_count(call)};
    const Outcome outcome = first->written ? HALF_WRITTEN : first->outcome;
    return (Result){outcome, .error = first->error, .is_crowded = outcome == NO_MEMORY && !first->never_fits};
}
