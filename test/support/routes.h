/* Which route hoist gave a call, read from its log. */
#ifndef HOIST_TEST_ROUTES_H
#define HOIST_TEST_ROUTES_H

#include <stdbool.h>

/* Sends the log to a private file. It must come before the first call of LAPACK. */
void watch_routes(void);

/* The lines since the last use. They stay valid until the next. */
const char *new_log_lines(void);

/* Whether the last of those lines holds the text, such as "route=gpu". */
bool last_call_logged(const char *text);
const char *last_log_line(void);

#endif
