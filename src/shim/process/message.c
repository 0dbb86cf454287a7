#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/quiet_write.h"
#include "streams.h"

__attribute__((format(printf, 2, 0))) static void append_list(Line *line, const char *format, va_list values)
{
    char *end = line->text + line->length;
    vsnprintf(end, sizeof line->text - line->length, format, values);
    line->length += strlen(end);
    /* A user's text must not break the line or drive the terminal. */
    for (; *end; end++)
        if ((unsigned char)*end < ' ')
            *end = '?';
}

void append(Line *line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_list(line, format, values);
    va_end(values);
}

bool write_line(int file, const Line *line)
{
    static char prefix[] = "hoist: ", newline[] = "\n";
    const struct iovec parts[] = {{prefix, strlen(prefix)}, {(void *)line->text, line->length}, {newline, 1}};
    return write_quietly(file, parts, 3) >= 0;
}

void write_to_stream(int stream, const Line *line)
{
    if (is_standard_stream(stream))
        write_line(stream, line);
}

void say(const char *format, ...)
{
    Line line = {0};
    va_list values;
    va_start(values, format);
    append_list(&line, format, values);
    va_end(values);
    write_to_stream(STDERR_FILENO, &line);
}
