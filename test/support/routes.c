#include "routes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int file = -1;

void watch_routes(void)
{
    char path[64];

    file = memfd_create("hoist-log", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("HOIST_LOG", path, 1);
}

const char *new_log_lines(void)
{
    static char text[1 << 16];
    const ssize_t length = pread(file, text, sizeof text - 1, 0);

    if (length < 0 || ftruncate(file, 0) != 0) {
        perror("hoist's log");
        exit(EXIT_FAILURE);
    }
    text[length] = '\0';
    return text;
}

const char *last_log_line(void)
{
    const char *line = new_log_lines();
    for (const char *end; (end = strchr(line, '\n')) && end[1];)
        line = end + 1;
    return line;
}

bool last_call_logged(const char *text)
{
    return strstr(last_log_line(), text) != NULL;
}
