/* The conversions between addresses and functions that POSIX requires for dlsym, and that ISO C has no cast
 * for. */
#ifndef HOIST_FUNCTION_H
#define HOIST_FUNCTION_H

#include <string.h>

typedef void (*Function)(void);

static inline Function as_function(void *address)
{
    Function function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

static inline void *as_address(Function function)
{
    void *address;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    return address;
}

#endif
