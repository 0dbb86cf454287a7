/* Whether a preload would reach a program's LAPACK, found from its files and without running it. */
#ifndef HOIST_PROGRAM_H
#define HOIST_PROGRAM_H

#include "installed.h"
#include "shim/loader/library.h"

typedef struct {
    char *path;
    char *lapack;         /* the shared one that it is linked to, or NULL */
    const Vendor *vendor; /* of that */
    char *other_routines; /* of LAPACK, which it imports and hoist does not take */
    const char *finding;
    bool is_obstacle;
} Program;

Program examine_program(const char *name, Shim shim);

/* NULL unless the loader will leave hoist out of it, or it is known not to end by exit. */
const char *why_no_report(const char *name, Shim shim);

#endif
