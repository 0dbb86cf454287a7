#include "sharing.h"

#include <errno.h>
#include <stdlib.h>

#include "arena.h"

/* On each device. CUDA has eight hardware queues for all streams, unless the user asks for more. */
enum { CALLS_AT_ONCE = 8, ANY_DEVICE = -1 };

/* Turns are taken in order, so that small calls cannot starve a large one. */
typedef struct {
    pthread_cond_t changed;
    uint64_t tickets, served;
} Queue;

/* The multiprocessors of a card. */
typedef struct {
    Queue queue;
    int free;
} Budget;

typedef struct {
    Context *contexts; /* a list, which grows beyond the calls that run for those that have stepped aside */
    int card, calls;
    Budget own, *budget; /* that of the first device on its card */
} Device;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Queue for_turns = {.changed = PTHREAD_COND_INITIALIZER};
static pthread_cond_t rest_ended = PTHREAD_COND_INITIALIZER;
static const Context *new_context;
static Device devices[MOST_DEVICES];
static int count, calls;
static atomic_int contexts;
static bool one_is_alone;
static int64_t crowded_until;

void start_sharing(const Context *model, const Devices *list)
{
    new_context = model;
    count = list->count;
    for (int d = 0; d < count; d++) {
        int first = 0;
        while (list->cards[first] != list->cards[d])
            first++;
        devices[d].card = list->cards[d];
        devices[d].own = (Budget){{.changed = PTHREAD_COND_INITIALIZER}, model->card.multiprocessors};
        devices[d].budget = &devices[first].own;
    }
}

static void serve_next(Queue *queue)
{
    queue->served++;
    pthread_cond_broadcast(&queue->changed);
}

/* Its own calls count first, and then those on its card. */
static int load_of(const Device *device)
{
    int load = device->calls * MOST_DEVICES * CALLS_AT_ONCE;

    for (const Device *other = devices; other < devices + count; other++)
        load += other->budget == device->budget ? other->calls : 0;
    return load;
}

/* NULL if the call cannot run now. */
static Device *least_busy(int wanted, bool is_alone)
{
    Device *best = NULL;

    if (one_is_alone || (is_alone && calls > 0))
        return NULL;
    for (int d = 0; d < count; d++)
        if ((wanted == ANY_DEVICE || wanted == d) && devices[d].calls < CALLS_AT_ONCE &&
            (!best || load_of(&devices[d]) < load_of(best)))
            best = &devices[d];
    return best;
}

/* The lock is held for these two. The port may be NULL. */

static int enter(Port *port, int wanted, bool is_alone)
{
    const uint64_t ticket = for_turns.tickets++;
    Device *device = least_busy(wanted, is_alone);
    const bool tells_caller = port && (ticket != for_turns.served || !device);

    if (tells_caller) {
        port->channel->is_queued = true;
        ring(&port->channel->to_caller, 0);
    }
    for (; ticket != for_turns.served || !device; device = least_busy(wanted, is_alone))
        pthread_cond_wait(&for_turns.changed, &lock);
    if (tells_caller) {
        port->channel->is_queued = false;
        ring(&port->channel->to_caller, 1);
    }
    device->calls++;
    calls++;
    one_is_alone = is_alone;
    serve_next(&for_turns);
    pthread_cond_signal(&rest_ended);
    return (int)(device - devices);
}

static void leave(int device)
{
    devices[device].calls--;
    calls--;
    one_is_alone = false;
    pthread_cond_broadcast(&for_turns.changed);
}

/* The first that no call has, so that few arenas grow. NULL if the host is out of memory. */
static Context *unused_context(int device)
{
    Context **place = &devices[device].contexts;

    while (*place && (*place)->is_taken)
        place = &(*place)->next;
    if (*place)
        return *place;
    *place = malloc(sizeof **place);
    if (*place) {
        **place = *new_context;
        (*place)->device = (*place)->arena.device = device;
        (*place)->card.number = devices[device].card;
        contexts++;
    }
    return *place;
}

Team take_turn(Port *port, int size, bool is_alone)
{
    Team team = {size, .is_alone = is_alone};

    pthread_mutex_lock(&lock);
    const int first = enter(port, is_alone ? 0 : ANY_DEVICE, is_alone);
    team.has_company = calls > 1;
    if (team.has_company)
        crowded_until = now() + SECOND;
    team.had_company_lately = now() < crowded_until;
    for (int i = 0; i < team.size; i++) {
        team.members[i] = unused_context(first + i);
        team.size = team.members[i] ? team.size : 0;
    }
    for (int i = 0; i < team.size; i++)
        team.members[i]->is_taken = true;
    if (team.size == 0)
        leave(first);
    pthread_mutex_unlock(&lock);
    return team;
}

void end_turn(const Team *team)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < team->size; i++)
        team->members[i]->is_taken = false;
    leave(team->members[0]->device);
    pthread_mutex_unlock(&lock);
}

void take_bare_turn(bool is_alone)
{
    pthread_mutex_lock(&lock);
    enter(NULL, 0, is_alone);
    pthread_mutex_unlock(&lock);
}

void end_bare_turn(void)
{
    pthread_mutex_lock(&lock);
    leave(0);
    pthread_mutex_unlock(&lock);
}

void step_aside(Call *call)
{
    Context *const first = first_context(call);

    first->set_aside = first->multiprocessors;
    finish_devices(call);
    release_multiprocessors(on_device(call, 0));
    pthread_mutex_lock(&lock);
    leave(first->device);
    pthread_mutex_unlock(&lock);
}

void step_back(Call *call)
{
    Context *const first = first_context(call);

    pthread_mutex_lock(&lock);
    enter(first->port, first->device, first->team.is_alone);
    pthread_mutex_unlock(&lock);
    reserve_multiprocessors(on_device(call, 0), first->set_aside);
}

bool has_one_context(void)
{
    return contexts <= 1 && count == 1;
}

/* Only a call that has its turn takes a context or gives one back, so the lists are at rest. */
void free_arenas(const Team *own)
{
    for (Device *device = devices; device < devices + count; device++)
        for (Context *context = device->contexts; context; context = context->next)
            if (!context->is_taken)
                free_arena(&context->arena);
    for (int i = 0; own && i < own->size; i++)
        free_arena(&own->members[i]->arena);
}

/* It is woken only by the call that ends a rest, so calls in quick succession do not pay for it. */
void await_idling(int64_t milliseconds)
{
    static uint64_t rested_at;
    uint64_t seen = 0;

    pthread_mutex_lock(&lock);
    while (for_turns.tickets == rested_at)
        pthread_cond_wait(&rest_ended, &lock);
    for (bool was_busy = true; was_busy || for_turns.tickets != seen;) {
        seen = for_turns.tickets;
        was_busy = calls > 0;
        pthread_mutex_unlock(&lock);
        sleep_for(milliseconds);
        pthread_mutex_lock(&lock);
    }
    rested_at = seen + 1; /* the turn that the caller takes now */
    pthread_mutex_unlock(&lock);
}

void sleep_for(int64_t milliseconds)
{
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    TEMP_FAILURE_RETRY(nanosleep(&left, &left));
}

static Budget *budget_of(const Call *call)
{
    return devices[call->context->device].budget;
}

/* A call that needs more gives back what it has first, so no two wait for each other. */
void reserve_multiprocessors(Call *call, int wanted)
{
    Budget *const budget = budget_of(call);
    Queue *const queue = &budget->queue;

    if (wanted <= call->context->multiprocessors || device_count(call) > 1)
        return;
    pthread_mutex_lock(&lock);
    if (queue->tickets != queue->served || budget->free + call->context->multiprocessors < wanted) {
        pthread_mutex_unlock(&lock);
        release_multiprocessors(call);
        pthread_mutex_lock(&lock);
        for (const uint64_t ticket = queue->tickets++; ticket != queue->served || budget->free < wanted;)
            pthread_cond_wait(&queue->changed, &lock);
        serve_next(queue);
    }
    budget->free -= wanted - call->context->multiprocessors;
    call->context->multiprocessors = wanted;
    pthread_mutex_unlock(&lock);
}

void release_multiprocessors(Call *call)
{
    if (call->context->multiprocessors == 0)
        return;
    finish_streams(call);
    pthread_mutex_lock(&lock);
    budget_of(call)->free += call->context->multiprocessors;
    call->context->multiprocessors = 0;
    pthread_cond_broadcast(&budget_of(call)->queue.changed);
    pthread_mutex_unlock(&lock);
}

void yield_multiprocessors(Call *call)
{
    pthread_mutex_lock(&lock);
    const bool wanted = budget_of(call)->queue.tickets != budget_of(call)->queue.served;
    pthread_mutex_unlock(&lock);
    if (wanted)
        release_multiprocessors(call);
}
