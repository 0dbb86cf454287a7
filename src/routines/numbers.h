/* A number for each routine. */
#ifndef HOIST_NUMBERS_H
#define HOIST_NUMBERS_H

typedef enum {
#define ROUTINE(name, ...) ROUTINE_##name,
#include "routines.def"
#undef ROUTINE
    ROUTINES
} RoutineNumber;

#endif
