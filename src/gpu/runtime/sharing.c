#include "sharing.h"

#include "arena.h"
#include "lifetime.h"
#include "transfer.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

/* CUDA has eight hardware queues for all streams, unless the user asks for more. */
enum { CONTEXTS = 8 };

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
    Context contexts[CONTEXTS];
    unsigned busy;       /* a bit for each context */
    Budget own, *budget; /* that of the first device on its card */
} Device;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Queue for_contexts = {.changed = PTHREAD_COND_INITIALIZER};
static pthread_cond_t rest_ended = PTHREAD_COND_INITIALIZER;
static Device devices[MOST_DEVICES];
static int count, calls;
static bool one_is_alone;
static atomic_bool stopped, has_shared;

/* A signal handler may call exit() or LAPACK on a thread that is inside a call. */
static _Thread_local bool is_inside;

bool start_sharing(const Context *model, const Devices *list)
{
    count = list->count;
    has_shared = count > 1;
    for (int d = 0; d < count; d++) {
        int first = 0;
        while (list->cards[first] != list->cards[d])
            first++;
        devices[d].own = (Budget){{.changed = PTHREAD_COND_INITIALIZER}, model->card.multiprocessors};
        devices[d].budget = &devices[first].own;

        for (int i = 0; i < CONTEXTS; i++) {
            Context *context = &devices[d].contexts[i];
            *context = *model;
            context->device = context->arena.device = d;
            context->card.number = list->cards[d];
            context->copiers = start_copiers(i == 0 ? TUNED(copy_threads) : 1);
            if (!context->copiers)
                return false;
        }
    }
    return true;
}

static void end_turn(Queue *queue)
{
    queue->served++;
    pthread_cond_broadcast(&queue->changed);
}

/* Its own calls count first, and then those on its card. */
static int load_of(const Device *device)
{
    int load = __builtin_popcount(device->busy) * MOST_DEVICES * CONTEXTS;

    for (const Device *other = devices; other < devices + count; other++)
        load += other->budget == device->budget ? __builtin_popcount(other->busy) : 0;
    return load;
}

/* NULL if none can serve the need now. */
static Device *least_busy(Need need)
{
    Device *best = NULL;

    if (one_is_alone || (need == ALONE && calls > 0))
        return NULL;
    for (Device *device = devices; device < devices + count; device++) {
        const bool is_available =
            need == FIRST_CONTEXT ? !(device->busy & 1) : device->busy + 1 < 1U << CONTEXTS;
        if (is_available && (!best || load_of(device) < load_of(best)))
            best = device;
    }
    return best;
}

Context *take_context(Need need)
{
    Context *context = NULL;

    if (is_inside)
        return NULL;
    is_inside = true;
    pthread_mutex_lock(&lock);
    const uint64_t ticket = for_contexts.tickets++;
    Device *device = least_busy(need);
    for (; ticket != for_contexts.served || !device; device = least_busy(need))
        pthread_cond_wait(&for_contexts.changed, &lock);
    if (!stopped) {
        const int number = __builtin_ctz(~device->busy);
        context = &device->contexts[number];
        device->busy |= 1U << number;
        context->has_company = calls > 0;
        calls++;
        one_is_alone = need == ALONE;
        has_shared = has_shared || number > 0;
    }
    end_turn(&for_contexts);
    pthread_cond_signal(&rest_ended);
    pthread_mutex_unlock(&lock);
    is_inside = context != NULL;
    return context;
}

void return_context(Context *context)
{
    Device *device = &devices[context->device];

    pthread_mutex_lock(&lock);
    device->busy &= ~(1U << (context - device->contexts));
    calls--;
    one_is_alone = false;
    pthread_cond_broadcast(&for_contexts.changed);
    pthread_mutex_unlock(&lock);
    is_inside = false;
}

bool has_one_context(void)
{
    return !has_shared;
}

Team first_devices(int size)
{
    Team team = {.size = size};

    for (int i = 0; i < size; i++)
        team.members[i] = devices[i].contexts;
    return team;
}

/* A reset has freed it already, and entering the card after one would create a context that nobody has asked
 * for. */
static void give_back(Context *context)
{
    uint64_t generation = 0;
    Visit visit;

    if (context->arena.capacity == 0 || !platform_is_active(context->device)) {
        forget_arena(&context->arena);
        return;
    }
    if (!platform_enter(&visit, context->device) && !platform_generation(context->device, &generation))
        (context->generation == generation ? free_arena : forget_arena)(&context->arena);
    platform_leave(&visit);
}

void free_arenas(void)
{
    for (Device *device = devices; device < devices + count; device++)
        for (int i = 0; i < CONTEXTS; i++)
            give_back(&device->contexts[i]);
}

/* It is woken only by the call that ends a rest, so calls in quick succession do not pay for it. */
void await_idling(int64_t milliseconds)
{
    static uint64_t rested_at;
    uint64_t seen = 0;

    pthread_mutex_lock(&lock);
    while (for_contexts.tickets == rested_at)
        pthread_cond_wait(&rest_ended, &lock);
    for (bool was_busy = true; was_busy || for_contexts.tickets != seen;) {
        seen = for_contexts.tickets;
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

void stop_sharing(void)
{
    stopped = true;
    take_context(ALONE);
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
        end_turn(queue);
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

bool multiprocessors_are_wanted(const Call *call)
{
    pthread_mutex_lock(&lock);
    const bool wanted = budget_of(call)->queue.tickets != budget_of(call)->queue.served;
    pthread_mutex_unlock(&lock);
    return wanted;
}
