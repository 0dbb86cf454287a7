/* The report as JSON, which src/cli/report_reader.c reads. */
#include <inttypes.h>

#include "summary.h"

static void print_text(FILE *file, const char *text)
{
    fputc('"', file);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(file, "\\u%04x", (unsigned)*text);
        else
            fputc(*text, file);
    fputc('"', file);
}

static void print_time(FILE *file, const char *name, int64_t nanoseconds)
{
    Line number = {0};

    append_milliseconds(&number, 0, nanoseconds < 0 ? -nanoseconds : nanoseconds);
    fprintf(file, ", \"%s\": %s%s", name, nanoseconds < 0 ? "-" : "", number.text);
}

static void print_gain(FILE *file, const char *name, const Gain *c, const char *predicted, int64_t saved)
{
    fprintf(file, ",\n \"%s\": {\"calls\": %" PRId64, name, c->calls);
    print_time(file, "ms", c->time);
    print_time(file, predicted, c->predicted);
    print_time(file, "saved_ms", saved);
}

static void print_counts(FILE *file, const Row *row)
{
    const char *comma = "";

    fprintf(file, ", \"gpu_calls\": %" PRId64, row->gpu_calls);
    print_time(file, "gpu_ms", row->gpu_time);
    fprintf(file, ", \"cpu_calls\": %" PRId64, row->cpu_calls);
    print_time(file, "cpu_ms", row->cpu_time);
    fputs(", \"sizes\": {", file);
    for (const SizeRange *range = row->sizes; range < row->sizes + MOST_FIELDS && range->name; range++) {
        fputs(range > row->sizes ? ", " : "", file);
        print_text(file, range->name);
        fprintf(file, ": [%" PRId64 ", %" PRId64 "]", INT64_MAX - range->below_limit, range->most);
    }
    fputs("}, \"reasons\": {", file);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (row->stayed[reason] > 0) {
            fprintf(file, "%s\"%s\": %" PRId64, comma, reason_name((Reason)reason), row->stayed[reason]);
            comma = ", ";
        }
    fputc('}', file);
}

static void print_rows(FILE *file, const Row *list, int depth) // NOLINT(misc-no-recursion): up to MOST_DEPTH
{
    const char *comma = "";

    fputc('[', file);
    for (const Row *row = next_row(list, NULL); row; row = next_row(list, row), comma = ",") {
        fprintf(file, "%s\n%*s{\"name\": ", comma, 2 * depth, "");
        print_text(file, row->routine);
        print_counts(file, row);
        fputs(", \"inner\": ", file);
        print_rows(file, row->inner, depth + 1);
        fputc('}', file);
    }
    fputc(']', file);
}

static void print_libraries(FILE *file, const Summary *s)
{
    fputs(",\n \"libraries\": [", file);
    for (const UsedLibrary *l = s->libraries; l < s->libraries + MOST_LIBRARIES && l->vendor; l++) {
        fputs(l > s->libraries ? ",\n  {\"file\": " : "\n  {\"file\": ", file);
        print_text(file, l->file);
        fputs(", \"vendor\": ", file);
        print_text(file, l->vendor);
        fprintf(file, ", \"threads\": %" PRId64 "}", l->threads);
    }
    fputc(']', file);
}

void print_json(const Summary *s, FILE *file)
{
    fprintf(file, "{\"format\": %d, \"processes\": %" PRId64, JSON_FORMAT, s->processes);
    print_time(file, "run_ms", s->run_time);
    print_time(file, "intercepted_ms", s->intercepted_time);
    print_gain(file, "offloaded", &s->offloaded, "predicted_cpu_ms", saved_time(s));
    fputc('}', file);
    print_gain(file, "missed", &s->missed, "predicted_gpu_ms", missed_saving(s));
    fprintf(file, ", \"starts\": %" PRId64 "}", s->starts);
    if (!s->routines) {
        fputs(",\n \"cause\": ", file);
        print_text(file, s->cause.text);
    }
    print_libraries(file, s);
    fputs(",\n \"routines\": ", file);
    print_rows(file, s->routines, 1);
    fputs("}\n", file);
}
