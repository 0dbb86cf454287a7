#include "report.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static Summary summary;
static atomic_bool is_closed;
static int64_t start_of_process;

typedef struct {
    int64_t calls, time, predicted;
} Share;

/* What a finished call adds to the totals, with those inside it. */
typedef struct {
    int64_t time;
    Share offloaded, missed;
} Shares;

/* A signal handler may have jumped out of an open call, so only what lies deeper on the stack is inside it.
 */
static _Thread_local struct {
    uintptr_t frame;
    Row *row;
    Shares inner;
} open_calls[MOST_DEPTH];
static _Thread_local int depth;

__attribute__((constructor)) static void start_clock(void)
{
    start_of_process = now();
}

/* A child reports its own calls only. */
static void forget_parent(void)
{
    start_clock();
    memset(&summary, 0, offsetof(Summary, rows) + (size_t)min(summary.row_count, MOST_ROWS) * sizeof(Row));
    depth = 0;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parent);
}

static Share sum_of(Share a, Share b)
{
    return (Share){a.calls + b.calls, a.time + b.time, plus(a.predicted, b.predicted)};
}

static void add_to_total(Gain *total, Share share)
{
    if (share.calls == 0)
        return;
    total->calls += share.calls;
    total->time += share.time;
    total->predicted += share.predicted;
}

static void pass_outward(Shares shares)
{
    if (depth > 0) {
        Shares *const sums = &open_calls[depth - 1].inner;
        *sums = (Shares){sums->time + shares.time, sum_of(sums->offloaded, shares.offloaded),
                         sum_of(sums->missed, shares.missed)};
        return;
    }
    summary.intercepted_time += shares.time;
    add_to_total(&summary.offloaded, shares.offloaded);
    add_to_total(&summary.missed, shares.missed);
}

static void abandon_innermost(void)
{
    pass_outward(open_calls[--depth].inner);
}

Visit enter_call(const char *routine, bool has_inner_calls)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);

    pthread_once(&once, watch_forks);
    while (depth > 0 && open_calls[depth - 1].frame <= frame)
        abandon_innermost();

    const Visit visit = {is_closed ? NULL
                                   : row_for(&summary, depth > 0 ? open_calls[depth - 1].row : NULL, routine),
                         depth, has_inner_calls && depth < MOST_DEPTH - 1};
    if (!visit.row || !visit.is_open)
        return (Visit){visit.row, depth, false};
    open_calls[depth].frame = frame;
    open_calls[depth].row = visit.row;
    open_calls[depth++].inner = (Shares){0};
    return visit;
}

static void count_in_row(Row *row, const Record *record)
{
    if (record->route.gpu) {
        row->gpu_calls++;
        row->gpu_time += record->nanoseconds;
    } else {
        row->cpu_calls++;
        row->cpu_time += record->nanoseconds;
        row->stayed[record->route.reason]++;
    }
    for (const Field *f = record->fields; f < record->fields + record->field_count; f++)
        if (!f->is_letter && record->route.reason != REASON_INVALID)
            widen_range(row, f->name, f->value, f->value);
}

static void note_library(Row *row, const Next *next)
{
    const void *const function = as_address(next->function);

    if (function && row->function != function) {
        row->function = function;
        add_library(&summary, object_at(function).name, next->library.vendor->name,
                    next->library.threads ? next->library.threads() : 0);
    }
}

/* A call that a GPU would have taken has none inside it then. */
static Shares with_own_share(Shares inner, const Record *record)
{
    const Route route = record->route;

    if (route.gpu && route.gpu_time > 0)
        inner.offloaded =
            sum_of(inner.offloaded, (Share){1, record->nanoseconds - inner.time, route.cpu_time});
    if (route.reason == REASON_NO_GPU && route.gpu_time > 0)
        inner.missed = (Share){1, record->nanoseconds, route.gpu_time};
    inner.time = record->nanoseconds;
    return inner;
}

void leave_call(Visit visit, const Record *record)
{
    while (depth > visit.depth + visit.is_open)
        abandon_innermost();

    const Shares inner = depth > visit.depth ? open_calls[--depth].inner : (Shares){0};
    if (is_closed)
        return;
    pass_outward(record ? with_own_share(inner, record) : inner);
    if (record && visit.row)
        count_in_row(visit.row, record);
    if (record && visit.row && record->next && visit.depth == 0)
        note_library(visit.row, record->next);
}

bool has_counted_calls(void)
{
    return summary.routines != NULL;
}

Summary *close_summary(void)
{
    while (depth > 0)
        abandon_innermost();
    is_closed = true;
    summary.processes = 1;
    summary.run_time = now() - start_of_process;
    summary.starts = summary.missed.calls > 0;
    return &summary;
}
