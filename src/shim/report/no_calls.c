#include "no_calls.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "shim/loader/widths.h"

static bool has_routine(const void *object, const char *routine)
{
    char name[NAME_BYTES];

    for (int i = 0; i < SPELLINGS; i++) {
        respell(routine, i, name);
        if (find_in_object(object, name))
            return true;
    }
    return false;
}

static void list_libraries(Summary *s, const char *routine)
{
    const ObjectList objects = list_objects();

    for (size_t i = 0; i < objects.count; i++)
        if (has_routine(objects.at[i], routine))
            add_library(s, object_at(objects.at[i]).name, identify_library(objects.at[i]).vendor->name, 0);
    free((void *)objects.at);
}

static bool has_run_children(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_CHILDREN, &usage) == 0 && usage.ru_maxrss > 0;
}

void explain_no_calls(Summary *s)
{
    list_libraries(s, "dgeqrf_");
    list_libraries(s, "dgemm_");
    if (s->library_count > 0)
        append(&s->cause,
               "it loaded %.250s, but needed none of hoist's routines%s, or reached them by dlsym. "
               "To find out: hoist doctor PROGRAM",
               s->libraries[0].file,
               config()->leaves_blas ? " beyond the BLAS that HOIST_BLAS leaves out" : "");
    else if (has_run_children())
        append(&s->cause, "it loaded no LAPACK or BLAS, but started other programs. Each that makes a call "
                          "has its own report");
    else
        append(&s->cause, "it loaded no shared LAPACK or BLAS, and a static one is out of a preload's reach. "
                          "To find out: hoist doctor PROGRAM");
}
