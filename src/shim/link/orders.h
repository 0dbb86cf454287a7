/* What the worker asks the program to do with its arrays. */
#ifndef HOIST_ORDERS_H
#define HOIST_ORDERS_H

#include "contract/channel.h"

/* Between the task's arrays and the slot's memory. */
void do_order(const Task *task, Slot *slot, char *memory);

/* Whether the call can no longer be forwarded after it. */
bool overwrites_input(const Task *task, const Order *order);

#endif
