/* Who has called. After a tail call the return address is in the caller's caller, so the machine code has to
 * tell. */
#ifndef HOIST_CALL_SITES_H
#define HOIST_CALL_SITES_H

#include <stdbool.h>

/* Where the call before a return address went, past any PLT. NULL if it went through a register. */
const void *callee_before(const void *return_address);

/* Whether an object has the symbol bound for it, and whether it also has a tail call to it. The second reads
 * all its code. */
bool refers_to(const void *object, const char *symbol);
bool jumps_to(const void *object, const char *symbol);

#endif
