/* Further clients, which are children of the test. */
#ifndef HOIST_TEST_CHILDREN_H
#define HOIST_TEST_CHILDREN_H

#include "hostile/hostile.h"

/* Whether a small call is right, and its line of the log has the text. */
bool is_right_with(const char *text);
bool offloads(void);

/* It has a minute for that. */
pid_t start_child(bool (*work)(void));

/* Each of these waits for the child. */
bool succeeds(pid_t child);
bool has_stopped(pid_t child);
void kill_child(pid_t child);

#endif
