/* Which of a symbol's definitions a call would have reached without hoist. */
#ifndef HOIST_PROVIDERS_H
#define HOIST_PROVIDERS_H

#include "objects.h"

/* For which calls the choice holds. */
typedef enum {
    EVERY_CALL,        /* the provider is in the global scope for good */
    SAME_SITE,         /* those with this return address */
    SAME_SITE_FOR_NOW, /* the same, until another library is loaded, whose tail calls may return there too */
    UNTIL_REBOUND      /* all, until the symbol is given another function */
} Reach;

typedef struct {
    void *address; /* NULL if there is none */
    Reach reach;
    void *rival; /* of the other width, if the call may as well have been meant for it */
} Provider;

Provider choose_provider(ObjectList objects, const char *name, const void *return_address);

#endif
