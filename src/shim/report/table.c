/* The report as text. */
#include <inttypes.h>

#include "summary.h"

enum { NAME_COLUMNS = 16 };

/* For one of the processes. */
static Line seconds(const Summary *s, int64_t nanoseconds)
{
    Line text = {0};

    append_milliseconds(&text, 0,
                        (nanoseconds < 0 ? -nanoseconds : nanoseconds) / max(s->processes, 1) / 1000);
    append(&text, " s");
    return text;
}

static Line calls(int64_t count)
{
    Line text = {0};

    append(&text, "%" PRId64 " call%s", count, count == 1 ? "" : "s");
    return text;
}

/* Of the program's own calls. */
static int64_t count_stayed(const Summary *s, Reason reason)
{
    int64_t count = 0;

    for (const Row *row = s->routines; row; row = row->older)
        count = plus(count, row->stayed[reason]);
    return count;
}

static Line describe_run(const Summary *s)
{
    Line line = {0};

    if (s->processes > 1)
        append(&line, "on average over %" PRId64 " processes, ", s->processes);
    append(&line, "the run took %s", seconds(s, s->run_time).text);
    if (s->routines)
        append(&line, ", and its intercepted calls %s", seconds(s, s->intercepted_time).text);
    else
        append(&line, ", and made no call that hoist intercepts");
    return line;
}

static Line describe_saving(const Summary *s)
{
    Line line = {0};

    append(&line, "the GPU %s about %s: %s took %s, start included, and a predicted %s on the CPU",
           saved_time(s) < 0 ? "lost" : "saved", seconds(s, saved_time(s)).text,
           calls(s->offloaded.calls).text, seconds(s, s->offloaded.time).text,
           seconds(s, s->offloaded.predicted).text);
    return line;
}

static Line describe_missed(const Summary *s)
{
    Line line = {0};

    append(&line, "a GPU would %s about %s: %s took %s, and would take a predicted %s after a start of %s",
           missed_saving(s) < 0 ? "lose" : "save", seconds(s, missed_saving(s)).text,
           calls(s->missed.calls).text, seconds(s, s->missed.time).text, seconds(s, s->missed.predicted).text,
           seconds(s, times(s->starts, STARTUP_COST)).text);
    return line;
}

static Line describe_no_saving(const Summary *s)
{
    const int64_t early = count_stayed(s, REASON_STARTUP);
    int64_t gpu_calls = 0;
    Line line = {0};

    for (const Row *row = s->routines; row; row = row->older)
        gpu_calls |= row->gpu_calls;
    if (gpu_calls)
        append(&line, "no saving is known for batches in device memory, or in a program without a LAPACK");
    else if (count_stayed(s, REASON_FORCED) > 0)
        append(&line, "nothing was saved, because HOIST_MODE is cpu");
    else if (early > 0)
        append(&line, "nothing was saved: %s would be faster on a GPU, but not by the %s of its start",
               calls(early).text, seconds(s, times(s->processes, STARTUP_COST)).text);
    else
        append(&line, "nothing was saved: no call went to a GPU, for the reasons in the last column");
    return line;
}

static Line describe_row(const Row *row, int depth)
{
    Line sizes = {0}, line = {0};

    for (const SizeRange *range = row->sizes; range < row->sizes + MOST_FIELDS && range->name; range++) {
        const int64_t least = INT64_MAX - range->below_limit;

        append(&sizes, " %s=%" PRId64, range->name, least);
        if (range->most != least)
            append(&sizes, "..%" PRId64, range->most);
    }
    append(&line, "%*s%-*s %9" PRId64 " ", 2 * depth, "", NAME_COLUMNS - 2 * depth, row->routine,
           row->gpu_calls);
    append_milliseconds(&line, 12, row->gpu_time);
    append(&line, " %9" PRId64 " ", row->cpu_calls);
    append_milliseconds(&line, 12, row->cpu_time);
    append(&line, " %-33s", sizes.text);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (row->stayed[reason] > 0)
            append(&line, " %s=%" PRId64, reason_name((Reason)reason), row->stayed[reason]);
    return line;
}

// NOLINTNEXTLINE(misc-no-recursion): up to MOST_DEPTH
static void print_rows(const Row *list, int depth, void (*print)(const Line *line))
{
    for (const Row *row = next_row(list, NULL); row; row = next_row(list, row)) {
        const Line line = describe_row(row, depth);

        /* A LAPACK's answer to a workspace query comes from many further ones. */
        if (depth > 0 && row->gpu_calls == 0 && row->cpu_calls == row->stayed[REASON_QUERY])
            continue;
        print(&line);
        print_rows(row->inner, depth + 1, print);
    }
}

void print_table(const Summary *s, void (*print)(const Line *line))
{
    Line line = describe_run(s);

    print(&line);
    if (!s->routines) {
        if (s->cause.length > 0)
            print(&s->cause);
        return;
    }
    if (s->offloaded.calls > 0 || s->missed.calls == 0) {
        line = s->offloaded.calls > 0 ? describe_saving(s) : describe_no_saving(s);
        print(&line);
    }
    if (s->missed.calls > 0) {
        line = describe_missed(s);
        print(&line);
    }
    line = (Line){0};
    append(&line, "%-*s %9s %12s %9s %12s  %-32s %s", NAME_COLUMNS, "routine", "gpu calls", "gpu ms",
           "cpu calls", "cpu ms", "sizes", "why on the cpu");
    print(&line);
    print_rows(s->routines, 0, print);
}
