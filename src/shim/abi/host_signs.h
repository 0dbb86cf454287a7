/* The signs of signs.h, for vectors that the next LAPACK has computed. */
#ifndef HOIST_HOST_SIGNS_H
#define HOIST_HOST_SIGNS_H

#include "description/request.h"

/* After a valid call with vectors. */
void choose_host_signs(const Description *description, const Problem *problem, Arguments arguments);

#endif
