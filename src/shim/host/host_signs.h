/* The signs of signs.h, for vectors that the next LAPACK has computed. */
#ifndef HOIST_HOST_SIGNS_H
#define HOIST_HOST_SIGNS_H

#include "description/request.h"

/* Before a valid call with vectors, while A is whole. It returns what the second function needs, and frees.
 * That may be NULL. */
double *prepare_host_signs(const Problem *problem);

void choose_host_signs(const Description *description, const Problem *problem, Arguments arguments,
                       double *prepared);

#endif
