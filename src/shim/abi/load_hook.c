/* The hook that each object calls before its constructors. */
#include <unistd.h>

#include "shim/clients/python_buffers.h"
#include "shim/clients/trampoline.h"
#include "shim/loader/loads.h"

/* The shim's own call comes before libc has set environ, and before a sanitizer has started. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the start files' name
EXPORT __attribute__((no_sanitize("address", "thread"))) void __gmon_start__(void);

void __gmon_start__(void)
{
    load_count++;
    if (!environ)
        return;
    note_load(__builtin_return_address(0));
    divert_trampoline(__builtin_return_address(0));
    advise_python_buffers(__builtin_return_address(0));
}
