#include "wrapped.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "shim/process/message.h"

typedef struct List {
    const struct List *older;
    const WrappedSymbol *symbols;
} List;

static const List *_Atomic lists;

void hoist_wrap_lapack(const WrappedSymbol *symbols)
{
    List *list = malloc(sizeof *list);

    if (!list) {
        say("out of memory");
        abort();
    }
    /* The object stays loaded for good. */
    dlopen(object_at(symbols).name, RTLD_LAZY | RTLD_NOLOAD);
    *list = (List){lists, symbols};
    while (!atomic_compare_exchange_weak(&lists, &list->older, list))
        continue;
}

void *find_wrapped(const void *object, const char *symbol)
{
    for (const List *list = lists; list; list = list->older) {
        if (!are_in_one_object(list->symbols, object))
            continue;
        for (const WrappedSymbol *s = list->symbols; s->name; s++)
            if (strcmp(s->name, symbol) == 0)
                return as_address(s->function);
    }
    return NULL;
}

void *find_in_scope(const void *object, const char *symbol)
{
    void *const address = find_wrapped(object, symbol);
    return address ? address : find_in_dependencies(object, symbol);
}

bool has_wrapped_lapack(void)
{
    return lists != NULL;
}
