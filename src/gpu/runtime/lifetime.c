#include "lifetime.h"

#include "arena.h"
#include "transfer.h"

static Error create_events(int device, Event **events, int count)
{
    Error error = NULL;

    for (int i = 0; i < count && !error; i++)
        if (!events[i])
            error = event_create(device, &events[i]);
    return error;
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
    for (int i = 0; i < 2 && !error; i++)
        if (!context->copy_streams[i])
            error = stream_create(device, &context->copy_streams[i], STREAM_COPIES);
    if (!error && !context->mailbox)
        error = pinned_allocate(device, (void **)&context->mailbox, sizeof *context->mailbox);
    error = error ? error : create_events(device, &context->order, 1);
    error = error ? error : create_events(device, context->due_events, RING);
    return error ? error : create_events(device, context->copy_events, WIDE_SLOTS);
}

/* cuBLAS loads most of what it needs at its first product. */
void warm_up_context(Context *context)
{
    enum { ORDER = 128 };
    const size_t bytes = sizeof(double) * ORDER * ORDER;
    char *const memory = create_resources(context) ? NULL : device_allocate(context->device, 2 * bytes);

    if (!memory)
        return;
    Stream *const stream = context->calls[FOREGROUND].stream;
    const Matrix a = {.data = memory, .type = REAL64, .rows = ORDER, .cols = ORDER, .ld = ORDER};
    Product product = {PLAIN, PLAIN, {1, 0}, {0, 0}, a, a, a, .count = 1};

    product.c.data += bytes;
    device_mark(memory, 2 * bytes, true);
    if (!stream_fill(stream, a, 0))
        stream_gemm(stream, context->blas, &product);
    stream_finish(stream);
    device_free(context->device, memory);
}

static Error enlist(Context *context, const Team *team)
{
    context->team = *team;
    for (int i = 0; i < STREAMS; i++)
        context->calls[i].context = context;
    return create_resources(context);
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

Call *begin_call(const Team *team, Port *port, Terms given, bool is_large)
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
    first->port = port;
    first->found = 0;
    first->outcome = SOLVED;
    first->error = NULL;
    first->written = first->never_fits = false;
    if (error)
        fail(call, error == CARD_IS_FULL ? NO_MEMORY : DEVICE_ERROR, error);
    /* Beside other calls, no CPU is spare. Pinning further slots holds up all the others. */
    const bool has_slots = port->pinned > slots_for(1);
    prepare_port(call, is_large || !(has_slots ? team->has_company : team->had_company_lately));
    return call;
}

Result end_call(Call *call, int64_t info)
{
    const Context *const first = call->context;

    await_all_work(call);
    empty_arenas(call);

    if (!failed(call))
        return (Result){SOLVED, info, first->found, .had_company = first->team.has_company,
                        .devices = device_count(call)};

    Result result = failure(first->written ? HALF_WRITTEN : first->outcome, first->error);
    result.lack = first->error == CARD_IS_FULL ? NO_CONTEXT : first->never_fits ? TOO_LARGE : CROWDED;
    return result;
}
