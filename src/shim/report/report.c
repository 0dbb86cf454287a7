#include "report.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static Tally *_Atomic tallies; /* in the order of their first calls */

/* The calls that a running GPU would have taken. */
static struct {
    _Atomic int64_t calls, time, gpu_time;
} missed;
static int64_t start_of_process;

__attribute__((constructor)) static void start_totals(void)
{
    start_of_process = now();
    missed.calls = missed.time = missed.gpu_time = 0;
}

/* A child reports its own calls only. */
static void forget_parent(void)
{
    start_totals();
    while (tallies) {
        Tally *tally = tallies;
        tallies = tally->next;
        *tally = (Tally){0};
    }
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parent);
}

static void raise_to(_Atomic int64_t *largest, int64_t value)
{
    for (int64_t old = *largest; old < value && !atomic_compare_exchange_weak(largest, &old, value);)
        continue;
}

static void widen_sizes(Tally *tally, const Field *fields, int count)
{
    for (int i = 0; i < count; i++) {
        if (fields[i].is_letter)
            continue;
        const int64_t value = max(fields[i].value, 0);
        raise_to(&tally->sizes[i].most, value);
        raise_to(&tally->sizes[i].below_limit, INT64_MAX - value);
        tally->sizes[i].name = fields[i].name;
    }
}

void report_call(Tally *tally, const Record *record)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    if (!atomic_exchange(&tally->routine, record->routine)) {
        Tally *_Atomic *end = &tallies;
        for (Tally *last = NULL; !atomic_compare_exchange_strong(end, &last, tally); last = NULL)
            end = &last->next;
    }
    if (record->route.gpu) {
        tally->gpu_calls++;
        tally->gpu_time += record->nanoseconds;
    } else {
        tally->cpu_calls++;
        tally->cpu_time += record->nanoseconds;
        tally->stayed[record->route.reason]++;
    }
    if (was_missed(record->route)) {
        missed.calls++;
        missed.time += record->nanoseconds;
        missed.gpu_time += record->route.gpu_time;
    }
    if (record->route.reason != REASON_INVALID)
        widen_sizes(tally, record->fields, record->field_count);
}

static void print_row(const Tally *tally)
{
    Line sizes = {0}, line = {0};

    for (int i = 0; i < MOST_FIELDS; i++) {
        if (!tally->sizes[i].name)
            continue;
        const int64_t least = INT64_MAX - tally->sizes[i].below_limit;
        append(&sizes, " %s=%" PRId64, tally->sizes[i].name, least);
        if (tally->sizes[i].most != least)
            append(&sizes, "..%" PRId64, tally->sizes[i].most);
    }
    append(&line, "%-8s %9" PRId64 " ", tally->routine, tally->gpu_calls);
    append_milliseconds(&line, 12, tally->gpu_time);
    append(&line, " %9" PRId64 " ", tally->cpu_calls);
    append_milliseconds(&line, 12, tally->cpu_time);
    append(&line, " %-33s", sizes.text);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (tally->stayed[reason] > 0)
            append(&line, " %s=%" PRId64, reason_name((Reason)reason), tally->stayed[reason]);
    write_to_stream(STDERR_FILENO, &line);
}

/* Whether a GPU is worth asking for. */
static void print_missed(void)
{
    Line line = {0};

    if (missed.calls == 0) {
        say("no GPU was used, and no call would have gone to one");
        return;
    }
    append(&line, "no GPU was used; one would take %" PRId64 " of the calls, which took ", missed.calls);
    append_milliseconds(&line, 0, missed.time);
    append(&line, " ms of the run's ");
    append_milliseconds(&line, 0, now() - start_of_process);
    if (missed.gpu_time > 0) {
        append(&line, " ms, in a predicted ");
        append_milliseconds(&line, 0, missed.gpu_time);
    }
    append(&line, " ms%s", missed.gpu_time > 0 ? " after a start of about 600 ms" : "");
    write_to_stream(STDERR_FILENO, &line);
}

/* A process that made no call prints nothing: the library is preloaded into shells too. */
__attribute__((destructor)) static void print_report(void)
{
    int64_t gpu_calls = 0;

    if (tallies)
        say("%-8s %9s %12s %9s %12s  %-32s %s", "routine", "gpu calls", "gpu ms", "cpu calls", "cpu ms",
            "sizes", "why on the cpu");
    for (const Tally *tally = tallies; tally; tally = tally->next) {
        print_row(tally);
        gpu_calls += tally->gpu_calls;
    }
    if (tallies && gpu_calls == 0 && config()->mode != MODE_CPU)
        print_missed();
}
