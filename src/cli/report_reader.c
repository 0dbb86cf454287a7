#include "report_reader.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "json_reader.h"

enum { COUNT = 1, MILLISECOND = 1000000 };

static void add_amount(JsonReader *r, _Atomic int64_t *total, int64_t unit)
{
    *total = plus(*total, read_amount(r, unit));
}

/* A summary keeps its names, so each has one copy. */
static const char *lasting(const JsonReader *r, const char *name)
{
    static char *names[MOST_ROWS];

    for (char **known = names; known < names + MOST_ROWS; known++)
        if (!*known || strcmp(*known, name) == 0)
            return *known ? *known : (*known = formatted("%s", name));
    refuse_json(r, "it has too many names");
}

static const char *read_name(JsonReader *r)
{
    char *const text = read_string(r);
    const char *const name = lasting(r, text);

    free(text);
    return name;
}

static void read_sizes(JsonReader *r, Row *row)
{
    for (open_bracket(r, '{'); has_member(r);)
        for (open_bracket(r, '['); has_element(r);) {
            const int64_t size = read_amount(r, COUNT);
            widen_range(row, lasting(r, r->key), size, size);
        }
}

static void read_reasons(JsonReader *r, Row *row)
{
    for (open_bracket(r, '{'); has_member(r);) {
        int reason = 0;

        while (reason < REASON_COUNT &&
               !(reason_name((Reason)reason) && is_key(r, reason_name((Reason)reason))))
            reason++;
        if (reason == REASON_COUNT)
            refuse_json(r, "a reason is unknown to this version");
        add_amount(r, &row->stayed[reason], COUNT);
    }
}

static void add_row(Row *total, const Row *row)
{
    total->gpu_calls = plus(total->gpu_calls, row->gpu_calls);
    total->gpu_time = plus(total->gpu_time, row->gpu_time);
    total->cpu_calls = plus(total->cpu_calls, row->cpu_calls);
    total->cpu_time = plus(total->cpu_time, row->cpu_time);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        total->stayed[reason] = plus(total->stayed[reason], row->stayed[reason]);
    for (const SizeRange *range = row->sizes; range < row->sizes + MOST_FIELDS && range->name; range++)
        widen_range(total, range->name, INT64_MAX - range->below_limit, range->most);
}

/* A row's name may come after its other members, so they are merged only when all have been read. */
static Row *read_rows(JsonReader *r, int depth) // NOLINT(misc-no-recursion): up to MOST_DEPTH
{
    Row *list = NULL;

    for (open_bracket(r, '['); has_element(r);) {
        Row *const row = calloc(1, sizeof *row);

        if (!row || depth == MOST_DEPTH)
            refuse_json(r, "it has too many rows");
        for (open_bracket(r, '{'); has_member(r);)
            if (is_key(r, "name"))
                row->routine = read_name(r);
            else if (is_key(r, "gpu_calls") || is_key(r, "cpu_calls"))
                add_amount(r, is_key(r, "gpu_calls") ? &row->gpu_calls : &row->cpu_calls, COUNT);
            else if (is_key(r, "gpu_ms") || is_key(r, "cpu_ms"))
                add_amount(r, is_key(r, "gpu_ms") ? &row->gpu_time : &row->cpu_time, MILLISECOND);
            else if (is_key(r, "sizes"))
                read_sizes(r, row);
            else if (is_key(r, "reasons"))
                read_reasons(r, row);
            else if (is_key(r, "inner") && !row->inner)
                row->inner = read_rows(r, depth + 1);
            else
                skip_value(r);
        if (!row->routine)
            refuse_json(r, "a routine has no name");
        row->older = list;
        list = row;
    }
    return list;
}

/* It frees them. */
static void merge_rows(const JsonReader *r, Summary *s, Row *outer, Row *list) // NOLINT(misc-no-recursion)
{
    while (list) {
        Row *const row = list, *const total = row_for(s, outer, row->routine);

        if (!total)
            refuse_json(r, "the reports have too many rows");
        add_row(total, row);
        merge_rows(r, s, total, row->inner);
        list = row->older;
        free(row);
    }
}

static void read_gain(JsonReader *r, Summary *s, Gain *c)
{
    for (open_bracket(r, '{'); has_member(r);)
        if (is_key(r, "calls"))
            add_amount(r, &c->calls, COUNT);
        else if (is_key(r, "ms"))
            add_amount(r, &c->time, MILLISECOND);
        else if (is_key(r, "predicted_cpu_ms") || is_key(r, "predicted_gpu_ms"))
            add_amount(r, &c->predicted, MILLISECOND);
        else if (is_key(r, "starts"))
            s->starts = plus(s->starts, read_amount(r, COUNT));
        else
            skip_value(r);
}

static void read_library(JsonReader *r, Summary *s)
{
    const char *file = "", *vendor = "";
    int64_t threads = 0;

    for (open_bracket(r, '{'); has_member(r);)
        if (is_key(r, "file"))
            file = read_name(r);
        else if (is_key(r, "vendor"))
            vendor = read_name(r);
        else if (is_key(r, "threads"))
            threads = read_amount(r, COUNT);
        else
            skip_value(r);
    add_library(s, file, vendor, threads);
}

static void read_member(JsonReader *r, Summary *s)
{
    if (is_key(r, "processes")) {
        s->processes = plus(s->processes, read_amount(r, COUNT));
    } else if (is_key(r, "run_ms")) {
        s->run_time = plus(s->run_time, read_amount(r, MILLISECOND));
    } else if (is_key(r, "intercepted_ms")) {
        add_amount(r, &s->intercepted_time, MILLISECOND);
    } else if (is_key(r, "offloaded") || is_key(r, "missed")) {
        read_gain(r, s, is_key(r, "missed") ? &s->missed : &s->offloaded);
    } else if (is_key(r, "cause")) {
        s->cause = (Line){0};
        append(&s->cause, "%s", read_name(r));
    } else if (is_key(r, "libraries")) {
        for (open_bracket(r, '['); has_element(r);)
            read_library(r, s);
    } else if (is_key(r, "routines")) {
        merge_rows(r, s, NULL, read_rows(r, 0));
    } else {
        skip_value(r);
    }
}

void add_reports(Summary *s, const char *path)
{
    JsonReader r = open_json(path);

    while (!is_at_end(&r)) {
        int64_t format = 0;

        for (open_bracket(&r, '{'); has_member(&r);) {
            if (!is_key(&r, "format")) {
                read_member(&r, s);
                continue;
            }
            format = read_amount(&r, COUNT);
            if (format != JSON_FORMAT)
                refuse_json(&r, "its format is unknown to this version");
        }
        if (format != JSON_FORMAT)
            refuse_json(&r, "it names no format");
    }
    close_json(&r);
}
