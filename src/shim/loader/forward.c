#include "forward.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "loads.h"
#include "providers.h"
#include "shim/process/message.h"
#include "system_lapack.h"
#include "widths.h"
#include "wrapped.h"

/* Where the calls from one place go. A binding keeps its target and is never freed, so readers need no lock.
 * It holds for as long as both objects stay loaded. */
typedef struct Binding {
    struct Binding *older;
    const Symbol *symbol;
    Reach reach;
    const void *return_address;
    Object caller, provider, newest;
    Next next;
    /* A provider that the caller depends on can change only if the caller is loaded anew. */
    bool follows_loads;
    _Atomic uint64_t checked_at; /* the load_count at which such a provider was last seen */
} Binding;

static Next next_at(const char *name, void *address)
{
    const Width width = measure_width(name, address);
    return (Next){as_function(address), width, width, .library = identify_library(address)};
}

/* For a caller that has found hoist's symbol by probing. Its own width is preferred, which needs no
 * conversion. */
static Next under_another_spelling(ObjectList objects, const char *name)
{
    const Width width = width_by_name(name);
    Next best = {0};

    for (int spelling = 0; spelling < SPELLINGS; spelling++) {
        char other[NAME_BYTES];
        respell(name, spelling, other);
        for (size_t i = 0; i < objects.count && best.library_width != width; i++) {
            void *const address = find_in_object(objects.at[i], other);
            const Next next = address ? next_at(other, address) : (Next){0};
            if (next.width == width || (next.width != WIDTH_UNKNOWN && !best.function))
                best = next;
        }
    }
    best.width = best.function ? width : WIDTH_UNKNOWN;
    return best;
}

/* The loader's strings go away with their objects, so the binding carries copies behind it. */
static bool remember(Symbol *symbol, Binding made)
{
    Object *const objects[] = {&made.caller, &made.provider, &made.newest};
    Binding *binding = malloc(sizeof made + strlen(made.caller.name) + strlen(made.provider.name) +
                              strlen(made.newest.name) + 3);

    if (!binding)
        return false;
    char *names = (char *)(binding + 1);
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
        const char *const copy = names;
        names = stpcpy(names, objects[i]->name) + 1;
        objects[i]->name = copy;
    }
    *binding = made;
    while (!atomic_compare_exchange_weak(&symbol->bindings, &binding->older, binding))
        continue;
    return true;
}

bool bind_symbol(Symbol *symbol, void *function, Width width)
{
    const Object provider = object_at(function);
    const Next next = {as_function(function), width, width, .library = identify_library(function)};

    return remember(symbol,
                    (Binding){NULL, symbol, UNTIL_REBOUND, NULL, provider, provider, provider, .next = next});
}

static Next bind_caller(Symbol *symbol, const void *return_address)
{
    const ObjectList objects = list_objects();
    Provider provider = choose_provider(objects, symbol->name, return_address);
    Next next = {0};

    if (provider.rival && !symbol->is_neutral) {
        say("%s may be meant for %.150s or for %.150s, whose integers differ in size. Link the caller to its "
            "own "
            "LAPACK, and compile it with -fno-optimize-sibling-calls",
            symbol->name, object_at(provider.address).name, object_at(provider.rival).name);
        abort();
    }
    if (provider.address && symbol->sibling) {
        const Width width = find_in_object(provider.address, symbol->sibling) ? LP64 : WIDTH_UNKNOWN;
        next = (Next){as_function(provider.address), width, width,
                      .library = identify_library(provider.address)};
    } else if (provider.address) {
        next = next_at(symbol->name, provider.address);
    } else if (!symbol->is_exact) {
        next = under_another_spelling(objects, symbol->name);
    }
    if (!provider.address)
        provider.reach = SAME_SITE_FOR_NOW;
    next.is_for_all = provider.reach == EVERY_CALL;
    next.is_assumed = next.width == LP64 && (!provider.address || wants_system_lapack()) &&
                      provider.reach != EVERY_CALL && has_lost_its_lapack(return_address, symbol->name);
    if ((next.function || !symbol->is_neutral) && objects.count > 0)
        remember(symbol,
                 (Binding){NULL, symbol, provider.reach, return_address, object_at(return_address),
                           object_at(as_address(next.function)), object_at(objects.at[objects.count - 1]),
                           next,
                           .follows_loads = provider.address &&
                                            provider.address == find_in_scope(return_address, symbol->name) &&
                                            is_counted(return_address)});
    free((void *)objects.at);
    return next;
}

/* Each question about an object takes about 15 ns. */
__attribute__((noinline)) static bool still_holds(const Symbol *symbol, Binding *binding)
{
    const uint64_t loads = load_count;

    if (!symbol->is_neutral &&
        ((binding->reach == SAME_SITE_FOR_NOW && !is_newest_object(&binding->newest)) ||
         !is_object_at(&binding->caller, binding->return_address)))
        return false;
    if (binding->checked_at == loads)
        return true;
    if (!is_object_at(&binding->provider, as_address(binding->next.function)))
        return false;
    if (binding->follows_loads && !symbol->is_neutral)
        binding->checked_at = loads;
    return true;
}

static inline bool serves(const Symbol *symbol, Binding *binding, const void *return_address)
{
    if (binding->reach == EVERY_CALL)
        return true;
    if (binding->reach == UNTIL_REBOUND)
        return binding == symbol->bindings;
    return (return_address == binding->return_address || symbol->is_neutral) && still_holds(symbol, binding);
}

/* A library may call BLAS from hundreds of places, so the binding that each has last had is tried first. */
static inline const Binding *binding_for(const Symbol *symbol, const void *return_address)
{
    static Binding *_Atomic recent[1021];
    Binding *_Atomic *const place = &recent[(uintptr_t)return_address % (sizeof recent / sizeof *recent)];
    Binding *binding = atomic_load_explicit(place, memory_order_acquire);

    if (binding && binding->symbol == symbol && serves(symbol, binding, return_address))
        return binding;
    binding = atomic_load_explicit(&symbol->bindings, memory_order_acquire);
    while (binding && !serves(symbol, binding, return_address))
        binding = binding->older;
    atomic_store_explicit(place, binding, memory_order_release);
    return binding;
}

Function bound_function(const Symbol *symbol, const void *return_address)
{
    const Binding *binding = binding_for(symbol, return_address);
    return binding && binding->next.width == binding->next.library_width ? binding->next.function : NULL;
}

Next find_next_lapack(Symbol *symbol, const void *return_address)
{
    const Binding *binding = binding_for(symbol, return_address);
    return binding ? binding->next : bind_caller(symbol, return_address);
}

Next next_scalapack(Symbol *symbol, const void *return_address)
{
    const Next next = find_next_lapack(symbol, return_address);

    if (!next.function) {
        say("%s was called, but no ScaLAPACK that defines it is loaded", symbol->name);
        abort();
    }
    return next;
}

static Next bind_or_stop(Symbol *symbol, const void *return_address)
{
    Next next = bind_caller(symbol, return_address);

    if (!next.function && load_system_lapack())
        next = bind_caller(symbol, return_address);
    if (!next.function) {
        say("%s was called, but no LAPACK or BLAS that defines it is loaded, and the system has "
            "no " SYSTEM_LAPACK " or " SYSTEM_BLAS
            " that does; link with $(pkg-config --libs hoist), or add your LAPACK to LD_PRELOAD",
            symbol->name);
        abort();
    }
    return next;
}

Next next_lapack(Symbol *symbol, const void *return_address)
{
    const Binding *binding = binding_for(symbol, return_address);
    return binding && binding->next.function ? binding->next : bind_or_stop(symbol, return_address);
}
