#include "lifetime.h"

#include "arena.h"
#include "transfer.h"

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

Call *begin_call(const Team *team, Terms given, const int *is_abandoned)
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
    first->terms = given;
    first->is_abandoned = is_abandoned;
    first->found = 0;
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
        return (Result){
            .outcome = SOLVED, .info = info, .found = first->found, .devices = device_count(call)};
    const Outcome outcome = first->written ? HALF_WRITTEN : first->outcome;
    const Lack lack = first->error == CARD_IS_FULL ? NO_CONTEXT : first->never_fits ? TOO_LARGE : CROWDED;
    return (Result){outcome, .error = first->error, lack};
}
