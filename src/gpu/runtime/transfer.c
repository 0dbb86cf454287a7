#include "transfer.h"

#include <math.h>
#include <stdlib.h>

#include "context.h"
#include "copies.h"

static Port *port_of(const Call *call)
{
    return first_context(call)->port;
}

Ticket last_transfer(const Call *call)
{
    return port_of(call)->queued - 1;
}

Ticket last_upload(const Call *call)
{
    return port_of(call)->last_upload;
}

void await_transfers(Call *call)
{
    await(call, last_transfer(call));
}

void await_all_work(Call *call)
{
    await_transfers(call);
    finish_devices(call);
}

void set_transfer_bound(Call *call, bool is_transfer_bound)
{
    await_transfers(call);
    port_of(call)->is_transfer_bound = is_transfer_bound;
}

static int64_t largest_piece(const Port *port)
{
    return slots_of_piece(port) * TUNED(slot_bytes);
}

/* Two pieces a thread even out their loads. Where transfers decide, the pieces' number counts too: its cost
 * and the wait for the first piece are least at a geometric mean. */
static int64_t piece_bytes(const Port *port, int64_t bytes)
{
    const int64_t share = bytes / port->copy_threads / 2;
    const int64_t mean =
        port->is_transfer_bound ? (int64_t)sqrt((double)bytes * (double)TUNED(piece_cost_bytes)) : 0;

    return min(max(max(share, mean), TUNED(least_piece_bytes)), largest_piece(port));
}

static int64_t bytes_of(Matrix a)
{
    return a.rows * a.cols * element_size(a.type);
}

/* It is cut as if it had so many bytes. Small pieces among large ones would take their slots, and leave the
 * threads idle. */
static Ticket enqueue_among(Transfer t, int64_t bytes)
{
    Call *call = t.call;
    Port *port = port_of(call);
    const Ticket ticket = port->queued;

    if (failed(call) || is_empty(t.device))
        return ticket - 1;
    await(call, ticket - RING);
    check(call, event_record(call->context->due_events[ticket % RING], stream_of(call)));

    t.piece_elements = piece_bytes(port, bytes) / element_size(t.device.type);
    t.after = t.whole.deed == UNPACK ? port->after_uploads : 0;
    if (t.whole.is_scanned)
        port->after_uploads = ticket + 1;
    if (t.whole.deed != UNPACK)
        port->last_upload = ticket;
    port->ring[ticket % RING] = t;
    port->queued++;
    announce_transfer(port);
    return ticket;
}

static Ticket enqueue(Transfer t)
{
    return enqueue_among(t, bytes_of(t.device));
}

static bool is_whole(Part part)
{
    return part.lowest == -UNBOUNDED && part.highest == UNBOUNDED;
}

static bool is_large(Matrix a)
{
    return bytes_of(a) >= TUNED(uncached_upload_bytes);
}

Ticket send_up(Call *call, HostMatrix from, Matrix to, Part part, bool is_scanned)
{
    if (!is_whole(part))
        clear(call, to);
    return enqueue((Transfer){
        call, {PACK, from, part, .is_scanned = is_scanned, .is_uncached = is_large(to)}, .device = to});
}

Ticket upload(Call *call, HostMatrix from, Matrix to, Part part)
{
    return send_up(call, from, to, part, true);
}

double scan(Call *call, HostMatrix a, Part part, bool for_largest)
{
    double largest = 0;

    await(call, enqueue((Transfer){call,
                                   {EXAMINE, a, part, .is_scanned = true, .wants_largest = for_largest},
                                   {a.type, a.rows, a.cols, a.rows, NULL},
                                   .largest = for_largest ? &largest : NULL}));
    return largest;
}

Ticket reload(Call *call, HostMatrix from, Matrix to, Part part)
{
    return enqueue((Transfer){call, {PACK, from, part, .is_uncached = is_large(to)}, .device = to});
}

Ticket download(Call *call, Matrix from, HostMatrix to, Part part)
{
    const bool is_uncached = bytes_of(from) >= TUNED(uncached_download_bytes);
    return enqueue((Transfer){call, {UNPACK, to, part, .is_uncached = is_uncached}, .device = from});
}

char *mirror(Call *call, HostMatrix column)
{
    char *const own = calloc((size_t)column.rows, (size_t)element_size(column.type));

    if (!own)
        fail(call, DEVICE_ERROR, "the host is out of memory");
    await(call, enqueue((Transfer){call,
                                   {PACK, column, .part = WHOLE},
                                   {column.type, column.rows, 1, column.rows, own},
                                   .is_mirror = true}));
    return own;
}

void transfer_items(Call *call, Items items, HostMatrix host, Matrix first, Part part, bool up)
{
    const int64_t elements = host.rows * host.cols;
    const Matrix as_columns = {host.type, elements, items.count, elements, first.data};
    Order order = {up ? PACK : UNPACK, host, part, .array = items.array, items.first, .items = 1};

    /* An item without gaps is one long column, and so are the items of a batch without gaps together. */
    if (is_whole(part) && (host.col_step == host.rows || host.cols == 1)) {
        order.is_bulk = items.stride == elements;
        order.host = host_vector(host.type, NULL, order.is_bulk ? elements * items.count : elements);
        first = (Matrix){host.type, order.host.rows, 1, order.host.rows, first.data};
    }
    if (order.is_bulk) {
        enqueue_among((Transfer){call, order, .device = first}, items.bytes);
    } else if (items.count > 1 && elements * element_size(host.type) <= largest_piece(port_of(call))) {
        order.items = items.count;
        enqueue_among((Transfer){call, order, .device = as_columns}, items.bytes);
    } else {
        for (int64_t i = 0; i < items.count && !failed(call); i++, order.first_item++)
            enqueue_among((Transfer){call, order, .device = columns(first, i * first.cols, first.cols)},
                          items.bytes);
    }
}
