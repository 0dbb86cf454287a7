#include "providers.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <time.h>

#include "base/own_threads.h"
#include "call_sites.h"
#include "widths.h"
#include "wrapped.h"

enum { MOST_DEFINITIONS = 16 };

typedef struct {
    ObjectList objects;
    const char *name;
    size_t shim; /* its position */
    size_t count;
    void *definitions[MOST_DEFINITIONS]; /* in the order of loading */
    bool has_asked;
    void *late_global;
} Search;

static void *next_in_global_scope(void *name)
{
    void *const address = dlsym(RTLD_NEXT, name);

    dlerror(); /* the program's next dlerror() must not see our failure */
    return address;
}

/* Only the loader knows which libraries were opened with RTLD_GLOBAL. Another thread's constructor may hold
 * it up for good, so a thread does the asking. name is static. */
static void *ask_loader(const char *name)
{
    struct timespec deadline;
    pthread_t thread;
    void *address = NULL;
    int cancellation;

    if (__libc_single_threaded)
        return next_in_global_scope((void *)name);
    if (!create_thread(&thread, "hoist-loader", next_in_global_scope, (void *)name))
        return NULL;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LOADER_PATIENCE_SECONDS;
    if (pthread_timedjoin_np(thread, &address, &deadline) != 0)
        pthread_detach(thread);
    pthread_setcancelstate(cancellation, NULL);
    return address;
}

static void *late_global(Search *s)
{
    if (!s->has_asked && s->shim < s->objects.initial) {
        const void *const address = ask_loader(s->name);
        for (size_t i = 0; i < s->count; i++)
            s->late_global = s->definitions[i] == address ? s->definitions[i] : s->late_global;
    }
    s->has_asked = true;
    return s->late_global;
}

/* The global scope comes first, unless its LAPACK arrived after the object was bound to another. */
static void *provider_of(Search *s, const void *object)
{
    void *const own = find_in_scope(object, s->name);

    if (!own)
        return late_global(s);
    const size_t bound_at =
        (size_t)max((int64_t)position_in(s->objects, object), (int64_t)position_in(s->objects, own));
    for (size_t i = 0; i < s->count; i++) {
        void *const other = s->definitions[i];
        if (other != own && position_in(s->objects, other) <= bound_at && other == late_global(s))
            return other;
    }
    return own;
}

static void consider(const Search *s, Provider *chosen, void *address)
{
    if (!chosen->address)
        chosen->address = address;
    else if (address && address != chosen->address &&
             measure_width(s->name, address) != measure_width(s->name, chosen->address))
        chosen->rival = address;
}

static void consider_all(const Search *s, Provider *chosen)
{
    for (size_t i = 0; i < s->count; i++)
        consider(s, chosen, s->definitions[i]);
}

/* An underlinked plugin may mean any LAPACK. */
static void suspect(Search *s, Provider *chosen, const void *object)
{
    void *const address = provider_of(s, object);

    if (address)
        consider(s, chosen, address);
    else
        consider_all(s, chosen);
}

static bool widths_may_differ(const Search *s)
{
    Provider any = {0};

    for (size_t i = 0; i < s->count; i++)
        if (has_open_width(s->definitions[i]))
            return true;
    consider_all(s, &any);
    return any.rival != NULL;
}

/* The call before the return address did not name hoist. It went to callee, which made a tail call, or else
 * through a pointer: to hoist, or to any function that has such a tail call. A LAPACK makes its own only
 * under a call that has been here. */
static Provider trace(Search *s, const void *return_address, const void *callee)
{
    Provider chosen = {NULL, SAME_SITE_FOR_NOW, NULL};
    const bool matters = widths_may_differ(s);

    if (callee && (matters ? jumps_to : refers_to)(callee, s->name)) {
        suspect(s, &chosen, callee);
        return chosen;
    }
    if (!callee || !matters)
        consider(s, &chosen, provider_of(s, return_address));
    for (size_t i = 0; i < s->objects.count && (matters || !chosen.address); i++) {
        const void *const object = s->objects.at[i];
        if (!(chosen.address && find_in_object(object, s->name)) &&
            (matters ? jumps_to : refers_to)(object, s->name))
            suspect(s, &chosen, object);
    }
    if (!chosen.address)
        consider_all(s, &chosen);
    return chosen;
}

Provider choose_provider(ObjectList objects, const char *name, const void *return_address)
{
    Search s = {objects, name, .shim = position_in(objects, as_address((Function)choose_provider))};
    Provider chosen = {find_wrapped(return_address, name), SAME_SITE, NULL};

    if (chosen.address)
        return chosen;
    for (size_t i = 0; i < objects.count && s.count < MOST_DEFINITIONS; i++) {
        void *const address = find_in_object(objects.at[i], name);
        if (address && i > s.shim && i < objects.initial)
            return (Provider){address, has_wrapped_lapack() ? SAME_SITE : EVERY_CALL, NULL};
        if (address)
            s.definitions[s.count++] = address;
    }

    const void *const callee = callee_before(return_address);
    const bool is_direct = callee && is_in_shim(callee);
    if (s.count <= 1)
        return (Provider){s.definitions[0], is_direct ? SAME_SITE : SAME_SITE_FOR_NOW, NULL};
    if (!is_direct)
        return trace(&s, return_address, callee);
    suspect(&s, &chosen, return_address);
    return chosen;
}
