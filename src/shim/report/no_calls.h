/* A process that has made no call. */
#ifndef HOIST_NO_CALLS_H
#define HOIST_NO_CALLS_H

#include "summary.h"

/* Sets the likely cause, and lists the libraries that are loaded all the same. */
void explain_no_calls(Summary *s);

#endif
