/* The process's link to its worker, which is made for the first offload. */
#ifndef HOIST_LINK_H
#define HOIST_LINK_H

#include "contract/greeting.h"
#include "shim/machine/machine.h"

/* Of arrays in host memory. It sets those of the terms that concern its threads. */
Result solve_in_worker(Task task);

/* This thread's tasks may also copy on those, until it passes NULL. */
void borrow_cpus(const Cpus *idle);

/* Those of the last worker that a call has waited for, or NULL. They are never freed. */
const ChosenCards *known_cards(void);

/* Unless there is one. If it returns SOLVED, it has set the worker's cards. */
Outcome make_link(const ChosenCards **workers);

/* Begins to make it, unless that has failed before, and does not wait. */
void link_in_background(void);

/* For the command, which has one thread and does not lie beside the worker. It makes the link, and returns
 * what came of that. */
const Greeting *greet_worker(const char *directory);

#endif
