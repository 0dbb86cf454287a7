/* The files of /proc and /sys. */
#ifndef HOIST_SMALL_FILES_H
#define HOIST_SMALL_FILES_H

#include "contract/types.h"

/* The start of a small file. False if there is none. */
bool read_text(char *text, size_t size, const char *path_format, ...) __attribute__((format(printf, 3, 4)));

#endif
