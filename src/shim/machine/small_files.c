#include "small_files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

bool read_text(char *text, size_t size, const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list values;

    va_start(values, path_format);
    vsnprintf(path, sizeof path, path_format, values);
    va_end(values);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? -1 : read(file, text, size - 1);
    if (file >= 0)
        close(file);
    text[max(length, 0)] = '\0';
    return length > 0;
}
