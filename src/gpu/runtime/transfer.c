/* Transfers wait in a ring and are served in order. Each is cut into pieces, and each piece is moved by one
 * thread through its own pinned buffer and stream. The calling thread copies too while it waits. */
#include "transfer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/own_threads.h"
#include "bulk_copy.h"
#include "context.h"
#include "copies.h"
#include "pack.h"

enum {
    RING = 128,
    MOST_COPIERS = 32,
    TRANSPOSED_RUN = 256, /* the elements that a transposing piece takes from each of the caller's columns */
};

/* One thread waits for a transfer's event while the others sleep. */
typedef enum { QUEUED, WATCHED, READY } State;

typedef struct {
    Call *call;
    HostMatrix host;
    Matrix device;
    Part part;
    bool up;
    bool scanned, uncached;
    bool stays;      /* on the host, so device has only a shape */
    double *largest; /* or NULL */
    bool bulk;       /* one column, which needs no change on its way */
    Items items;     /* if a piece is several whole items, which are then the columns of device */
    Ticket after;    /* the uploads before this one have to be complete */
    State state;
    int64_t piece_elements;
    int64_t row, col; /* of the next piece */
    int moving;       /* pieces */
} Transfer;

typedef struct {
    Copiers *pool;
    Stream *stream;
    void *buffer;
} Copier;

struct Copiers {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes; /* for those that poll */
    int64_t poll_nanoseconds;
    Transfer ring[RING];
    Event *events[RING];
    Ticket complete, cut, queued; /* the transfers before these are so */
    Ticket after_uploads;
    int64_t buffer_bytes;
    int count;
    Copier copiers[MOST_COPIERS]; /* the first is the calling thread's */
};

static Copiers *pool_of(const Call *call)
{
    return first_context(call)->copiers;
}

/* A stream and an event belong to one device, so these come from the transfer's own. */

static Stream *stream_for(const Call *call, const Copier *copier)
{
    const Copiers *own = call->context->copiers;
    return own->copiers[(copier - pool_of(call)->copiers) % own->count].stream;
}

static Event *event_for(const Call *call, Ticket ticket)
{
    return call->context->copiers->events[ticket % RING];
}

/* The rows that the part has in n columns from j on. */
static Range rows_of(const Transfer *t, int64_t j, int64_t n)
{
    if (t->part.period)
        return (Range){0, t->host.rows};
    return (Range){part_rows(t->part, j, t->host.rows).first,
                   part_rows(t->part, j + n - 1, t->host.rows).end};
}

/* A piece takes as many whole columns as fit, or else some rows of a few. */
static Piece cut_piece(Transfer *t, void *buffer)
{
    const int64_t j = t->col, left = t->device.cols - j;

    if (t->items.array) {
        const int64_t count = min(max(t->piece_elements / t->device.rows, 1), left);
        t->col += count;
        return (Piece){
            t->host, {t->device.type, t->device.rows, count, t->device.rows, buffer}, t->part, 0, j};
    }
    const Range rest = rows_of(t, j, left);
    const int64_t least_width = llabs(t->host.row_step) == 1 ? 1 : min(TRANSPOSED_RUN, t->piece_elements);
    const int64_t n = min(max(t->piece_elements / max(rest.end - rest.first, 1), least_width), left);
    const Range wanted = rows_of(t, j, n);
    const int64_t i = max(t->row, wanted.first), m = min(t->piece_elements / n, wanted.end - i);

    t->row = i + m;
    if (t->row == wanted.end) {
        t->row = 0;
        t->col += n;
    }
    return (Piece){host_block(t->host, i, j, m, n), {t->device.type, m, n, m, buffer}, t->part, i, j};
}

static void copy_and_wait(Call *call, const Copier *copier, Matrix from, Matrix to)
{
    Visit visit;
    check(call, platform_enter(&visit, call->context->device));
    check(call, stream_copy(stream_for(call, copier), from, to));
    check(call, stream_finish(stream_for(call, copier)));
    platform_leave(&visit);
}

/* Between the caller's array and the buffer. False if an upload is not finite. */
static bool convey(const Transfer *t, const Piece *piece)
{
    if (t->bulk) {
        char *const buffer = piece->pinned.data, *const host = piece->host.data;
        bulk_copy(t->up ? buffer : host, t->up ? host : buffer,
                  (size_t)(piece->pinned.rows * element_size(t->host.type)));
        return true;
    }
    for (int64_t i = 0; i < (t->items.array ? piece->pinned.cols : 1); i++) {
        Piece one = *piece;
        if (t->items.array) {
            one.host.data = item_data(t->items.array, t->items.first + piece->col + i);
            one.pinned = (Matrix){t->host.type, t->host.rows, t->host.cols, t->host.rows,
                                  columns(piece->pinned, i, 1).data};
            one.col = 0;
        }
        if (!t->up)
            unpack(&one);
        else if (!(t->uncached ? pack_uncached : pack)(&one, t->scanned))
            return false;
    }
    return true;
}

static void move_piece(const Transfer *t, const Copier *copier, const Piece *piece)
{
    const Matrix device = block(t->device, piece->row, piece->col, piece->pinned.rows, piece->pinned.cols);

    if (failed(t->call) || is_empty(device))
        return;
    if (t->up) {
        if (convey(t, piece))
            copy_and_wait(t->call, copier, piece->pinned, device);
        else
            fail(t->call, NOT_FINITE, NULL);
        return;
    }
    copy_and_wait(t->call, copier, device, piece->pinned);
    if (!failed(t->call)) {
        first_context(t->call)->written = true;
        convey(t, piece);
    }
}

static void announce_change(Copiers *pool)
{
    pool->changes++;
    pthread_cond_broadcast(&pool->changed);
}

/* The lock is held before and after. */
static void await_change(Copiers *pool)
{
    const unsigned seen = pool->changes;
    const int64_t end = now() + pool->poll_nanoseconds;

    pthread_mutex_unlock(&pool->lock);
    for (; now() < end; relax())
        if (pool->changes != seen && pthread_mutex_trylock(&pool->lock) == 0)
            return;
    pthread_mutex_lock(&pool->lock);
    if (pool->changes == seen)
        pthread_cond_wait(&pool->changed, &pool->lock);
}

static void watch(Copiers *pool, Transfer *t, Event *event)
{
    Visit visit;

    t->state = WATCHED;
    pthread_mutex_unlock(&pool->lock);
    check(t->call, platform_enter(&visit, t->call->context->device));
    check(t->call, event_finish(event));
    platform_leave(&visit);
    pthread_mutex_lock(&pool->lock);
    t->state = READY;
    announce_change(pool);
}

static void serve(Copiers *pool, const Copier *copier, Transfer *t)
{
    const Piece piece = cut_piece(t, copier->buffer);
    double largest = 0;

    if (t->col == t->device.cols && ++pool->cut < pool->queued)
        announce_change(pool);
    t->moving++;
    pthread_mutex_unlock(&pool->lock);
    if (!t->stays)
        move_piece(t, copier, &piece);
    else if (!failed(t->call) && !is_empty(piece.pinned) && !examine(&piece, t->largest ? &largest : NULL))
        fail(t->call, NOT_FINITE, NULL);
    pthread_mutex_lock(&pool->lock);
    if (t->largest && largest > *t->largest)
        *t->largest = largest;
    t->moving--;

    while (pool->complete < pool->cut && pool->ring[pool->complete % RING].moving == 0) {
        pool->complete++;
        announce_change(pool);
    }
}

/* Does one thing for the transfers before end, or waits until something changes. The lock is held. */
static void work(Copiers *pool, const Copier *copier, Ticket end)
{
    Transfer *t = &pool->ring[pool->cut % RING];

    if (pool->cut >= end || t->state == WATCHED || pool->complete < t->after)
        await_change(pool);
    else if (t->state == QUEUED)
        watch(pool, t, event_for(t->call, pool->cut));
    else
        serve(pool, copier, t);
}

static void *run_copier(void *argument)
{
    const Copier *copier = argument;

    pthread_mutex_lock(&copier->pool->lock);
    for (;;)
        work(copier->pool, copier, copier->pool->queued);
    return NULL;
}

void await(Call *call, Ticket ticket)
{
    Copiers *pool = pool_of(call);

    pthread_mutex_lock(&pool->lock);
    while (pool->complete <= ticket)
        work(pool, &pool->copiers[0], ticket + 1);
    pthread_mutex_unlock(&pool->lock);
}

Ticket last_transfer(const Call *call)
{
    return pool_of(call)->queued - 1;
}

void await_transfers(Call *call)
{
    await(call, last_transfer(call));
}

static Ticket enqueue(Transfer t)
{
    Call *call = t.call;
    Copiers *pool = pool_of(call);
    const Ticket ticket = pool->queued;

    if (failed(call) || is_empty(t.device))
        return ticket - 1;
    await(call, ticket - RING);
    check(call, event_record(event_for(call, ticket), stream_of(call)));

    /* Two pieces a thread even out their loads. */
    const int64_t size = element_size(t.device.type),
                  share = t.device.rows * t.device.cols * size / pool->count / 2;
    t.piece_elements = min(max(share, TUNED(least_piece_bytes)), pool->buffer_bytes) / size;

    pthread_mutex_lock(&pool->lock);
    t.after = t.up ? 0 : pool->after_uploads;
    pool->ring[ticket % RING] = t;
    pool->queued++;
    if (t.scanned)
        pool->after_uploads = pool->queued;
    /* Beside other calls, no CPU is spare. A download waits for the card, for which one thread is enough. */
    pool->poll_nanoseconds = first_context(call)->has_company ? 0 : 1000 * TUNED(copy_poll_microseconds);
    pool->changes++;
    (t.up && pool->poll_nanoseconds ? pthread_cond_broadcast : pthread_cond_signal)(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return ticket;
}

static bool is_whole(Part part)
{
    return part.lowest == -UNBOUNDED && part.highest == UNBOUNDED;
}

static bool is_large(Matrix a)
{
    return a.rows * a.cols * element_size(a.type) >= TUNED(uncached_upload_bytes);
}

Ticket upload(Call *call, HostMatrix from, Matrix to, Part part)
{
    if (!is_whole(part))
        clear(call, to);
    return enqueue((Transfer){call, from, to, part, .up = true, .scanned = true, .uncached = is_large(to)});
}

double scan(Call *call, HostMatrix a, Part part, bool for_largest)
{
    double largest = 0;

    await(call, enqueue((Transfer){call,
                                   a,
                                   {a.type, a.rows, a.cols, a.rows, NULL},
                                   part,
                                   .up = true,
                                   .stays = true,
                                   .largest = for_largest ? &largest : NULL}));
    return largest;
}

Ticket reload(Call *call, HostMatrix from, Matrix to, Part part)
{
    return enqueue((Transfer){call, from, to, part, .up = true, .uncached = is_large(to)});
}

void download(Call *call, Matrix from, HostMatrix to, Part part)
{
    enqueue((Transfer){call, to, from, part, .up = false});
}

void transfer_items(Call *call, Items items, HostMatrix host, Matrix first, Part part, bool up)
{
    const int64_t elements = host.rows * host.cols;
    const Matrix as_columns = {host.type, elements, items.count, elements, first.data};

    /* An item without gaps is one long column, and so are the items of a batch without gaps together. */
    if (is_whole(part) && (host.col_step == host.rows || host.cols == 1)) {
        host = host_vector(host.type, NULL, elements);
        first = columns(as_columns, 0, 1);
        if (!items.array->pointers && items.array->stride == elements) {
            host = host_vector(host.type, item_data(items.array, items.first), elements * items.count);
            enqueue((Transfer){
                call, host, {host.type, host.rows, 1, host.rows, first.data}, part, up, .bulk = true});
            return;
        }
    }
    if (elements * element_size(host.type) <= pool_of(call)->buffer_bytes) {
        enqueue((Transfer){call, host, as_columns, part, up, .items = items});
        return;
    }
    for (int64_t i = 0; i < items.count; i++) {
        host.data = item_data(items.array, items.first + i);
        enqueue((Transfer){call, host, columns(first, i * first.cols, first.cols), part, .up = up});
    }
}

Copiers *start_copiers(int64_t threads)
{
    Copiers *pool = malloc(sizeof *pool);
    const int64_t wanted = min(threads, MOST_COPIERS);

    if (!pool)
        return NULL;
    *pool = (Copiers){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .buffer_bytes = TUNED(piece_bytes),
                      .count = 1};
    for (; pool->count < wanted; pool->count++) {
        pool->copiers[pool->count].pool = pool;
        if (!start_thread("hoist-copy", run_copier, &pool->copiers[pool->count]))
            break;
    }
    return pool;
}

Error create_copy_resources(Copiers *pool, int device, bool with_buffers)
{
    Error error = NULL;

    for (int i = 0; i < pool->count && !error; i++) {
        Copier *copier = &pool->copiers[i];
        if (with_buffers && !copier->buffer)
            error = pinned_allocate(device, &copier->buffer, (size_t)pool->buffer_bytes);
        if (!error && !copier->stream)
            error = stream_create(device, &copier->stream, STREAM_COPIES);
    }
    for (int i = 0; i < RING && !error; i++)
        if (!pool->events[i])
            error = event_create(device, &pool->events[i]);
    return error;
}

void forget_copy_resources(Copiers *pool)
{
    for (int i = 0; i < pool->count; i++) {
        pool->copiers[i].buffer = NULL;
        pool->copiers[i].stream = NULL;
    }
    for (int i = 0; i < RING; i++)
        pool->events[i] = NULL;
}
