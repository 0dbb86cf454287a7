/* Lines of text. Each leaves in one write, past stdio, so that threads and processes do not mix them. */
#ifndef HOIST_MESSAGE_H
#define HOIST_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

/* Starts out zeroed. Text that does not fit is cut. */
typedef struct {
    char text[512];
    size_t length;
} Line;

void append(Line *line, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes "hoist: ", the line and a newline. If it returns false, errno says why. */
bool write_line(int file, const Line *line);

/* The same to stdout or stderr, unless a file of the program's has taken its number. */
void write_to_stream(int stream, const Line *line);

/* One line on stderr. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
