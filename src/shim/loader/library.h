/* Which LAPACK a library is, and how many threads it uses. */
#ifndef HOIST_LIBRARY_H
#define HOIST_LIBRARY_H

#include "objects.h"

typedef struct {
    const char *name; /* as a profile has it */
    const char *get_threads,
        *set_threads; /* its functions, by which it is known; NULL for any other library */
    int percent;      /* of OpenBLAS's time that it is taken to need, without a profile */
} Vendor;

typedef struct {
    const Vendor *vendor;
    int (*threads)(void); /* may be NULL */
} Library;

/* A library is the first of these whose functions it has. The last has none. */
extern const Vendor vendors[];

/* Of the object at this address, and its dependencies. */
Library identify_library(const void *object);

#endif
