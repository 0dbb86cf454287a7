#include "gather.h"

#include <stdlib.h>

#include "contract/host_matrix.h"
#include "description/cost.h"

enum {
    MESSAGE_BYTES = 1 << 18, /* it stays in the cache, and every message has this size */
    ALIGNMENT = 1 << 12,
};

static int64_t aligned(int64_t bytes)
{
    return plus(bytes, ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

void lay_out(Gathering *g, const bool overwrites[MOST_OPERANDS])
{
    g->bytes = aligned((int64_t)sizeof(Segment) + rank_count(g->grid));
    for (int i = 0; i < g->problem->operand_count; i++) {
        Operand *const a = &g->problem->operands[i];

        a->ld = max(a->rows, 1);
        g->offsets[i] = overwrites[i] ? g->offsets[i - 1] : g->bytes;
        g->bytes =
            max(g->bytes, aligned(plus(g->offsets[i], volume(1, a->ld, a->cols, element_size(a->type)))));
    }
}

/* One rank's elements on their way. Both ends of a message walk over the same runs. */
typedef struct {
    const Gathering *g;
    bool is_gathering;
    char *whole, *local; /* of the present operand */
    int64_t other, used; /* the rank at the other end, and the message's bytes */
} Movement;

static bool is_root(const Gathering *g)
{
    return own_rank(g->grid) == g->root;
}

static void copy_run(Run run, void *movement)
{
    const Movement *const m = movement;
    char *const whole = m->whole + run.in_whole, *const local = m->local + run.in_local;

    memcpy(m->is_gathering ? whole : local, m->is_gathering ? local : whole, (size_t)run.bytes);
}

static bool is_sender(const Movement *m)
{
    return m->is_gathering != is_root(m->g);
}

static void pass_run(Run run, void *movement)
{
    Movement *const m = movement;
    char *own = is_root(m->g) ? m->whole + run.in_whole : m->local + run.in_local;

    for (int64_t left = run.bytes; left > 0;) {
        const int64_t bytes = min(left, MESSAGE_BYTES - m->used);
        char *const packed = m->g->message + m->used;

        if (!is_sender(m) && m->used == 0)
            receive_from(&m->g->private_grid, m->other, m->g->message, MESSAGE_BYTES);
        memcpy(is_sender(m) ? packed : own, is_sender(m) ? own : packed, (size_t)bytes);
        m->used = (m->used + bytes) % MESSAGE_BYTES;
        if (is_sender(m) && m->used == 0)
            send_to(&m->g->private_grid, m->other, m->g->message, MESSAGE_BYTES);
        own += bytes;
        left -= bytes;
    }
}

static void move_operands(Movement *m, int64_t rank, void (*move)(Run run, void *movement))
{
    const Gathering *const g = m->g;
    const Coordinates place = coordinates_of(g->grid, rank);

    for (int i = 0; i < g->problem->operand_count; i++) {
        const Operand *const a = &g->problem->operands[i];
        const Distribution *const d = &g->distributions[i];

        m->whole = first_element(host_view(*a));
        m->local = d->local;
        if (a->rows > 0 && a->cols > 0 &&
            (m->is_gathering ? a->intent & READ && has_first_copy(place, d) : a->intent & WRITTEN))
            each_run(g->grid, place, a, d, move, m);
    }
}

static void copy_own_blocks(const Gathering *g, bool is_gathering)
{
    if (g->segment)
        move_operands(&(Movement){g, .is_gathering = is_gathering}, own_rank(g->grid), copy_run);
}

static void pass_blocks_of(const Gathering *g, int64_t rank, bool is_gathering)
{
    Movement m = {g, is_gathering, .other = is_root(g) ? rank : g->root};

    move_operands(&m, rank, pass_run);
    if (is_sender(&m) && m.used > 0)
        send_to(&g->private_grid, m.other, g->message, MESSAGE_BYTES);
}

static void pass_remote_blocks(const Gathering *g, bool is_gathering)
{
    if (!g->segment)
        pass_blocks_of(g, own_rank(g->grid), is_gathering);
    else if (is_root(g))
        for (int64_t rank = 0; rank < rank_count(g->grid); rank++)
            if (!g->segment->has_attached[rank])
                pass_blocks_of(g, rank, is_gathering);
}

/* A vote is also a barrier. */
bool gather(Gathering *g, SegmentKey key, bool may_attach, bool is_ready)
{
    if (!is_root(g) && may_attach)
        g->segment = attach_segment(key, g->bytes);
    if (g->segment)
        make_huge_pages(g->segment, g->bytes, own_rank(g->grid), rank_count(g->grid));
    for (int i = 0; i < g->problem->operand_count; i++)
        g->problem->operands[i].address = (uintptr_t)g->segment + (uintptr_t)g->offsets[i];

    const bool has_messages = is_root(g) || !g->segment;
    g->message = has_messages ? calloc(1, MESSAGE_BYTES) : NULL;
    struct {
        int64_t is_unready, is_remote;
    } any = {!is_ready || (has_messages && !g->message), !g->segment};

    vote(g->grid, &any, sizeof any);
    if (any.is_unready)
        return false;
    if (g->segment) {
        g->segment->has_attached[own_rank(g->grid)] = true;
        add_process_cpus(&g->segment->cpus);
    }
    copy_own_blocks(g, true);
    vote(g->grid, &any, sizeof any);
    g->has_remote_ranks = any.is_remote;
    if (g->has_remote_ranks) {
        g->private_grid = open_private_grid(g->grid);
        pass_remote_blocks(g, true);
    }
    return true;
}

static void announce(Segment *segment, bool is_in_use)
{
    segment->is_in_use = is_in_use;
    ring(&segment->changed, EVERYONE);
}

void begin_solving(const Gathering *g)
{
    announce(g->segment, true);
}

void end_solving(const Gathering *g)
{
    announce(g->segment, false);
}

/* MPI's waits spin. But a rank that sleeps moves no messages, which the root may need until it begins. */
void await_solution(const Gathering *g)
{
    enum { PATIENCE = 5000000 };

    if (!g->segment)
        return;
    sleep_until_ring(&g->segment->changed, 0, PATIENCE);
    for (unsigned seen = g->segment->changed.rings; g->segment->is_in_use; seen = g->segment->changed.rings)
        sleep_until_ring(&g->segment->changed, seen, SECOND);
}

void scatter(const Gathering *g)
{
    if (g->has_remote_ranks)
        pass_remote_blocks(g, false);
    copy_own_blocks(g, false);
}

/* A send only begins a message, so the root must stay in BLACS until all have arrived. */
void end_gathering(Gathering *g)
{
    if (g->has_remote_ranks) {
        vote(&g->private_grid, &(int64_t){0}, sizeof(int64_t));
        close_private_grid(&g->private_grid);
    }
    free(g->message);
    detach_segment(g->segment);
}
