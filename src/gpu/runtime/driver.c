#include "driver.h"

#include <alloca.h>

static int64_t try_driver(Call *call, const Driver *driver, const Problem *p)
{
    void *const workspace = memset(alloca(driver->workspace_bytes), 0, driver->workspace_bytes);

    if (driver->plan && !driver->plan(call, p, workspace))
        return DECLINED;
    do
        driver->carve(call, p, workspace);
    while (arena_grew(call));
    if (failed(call))
        return driver->next_needs_less && try_with_less_memory(call) ? DECLINED : 0;
    set_transfer_bound(call, driver->is_transfer_bound);

    /* The next driver takes the same memory. */
    const int64_t info = driver->run(call, p, workspace);
    if (info == DECLINED)
        await_all_work(call);
    return info;
}

int64_t run_driver(Call *call, const Driver *driver, const Problem *p)
{
    for (; driver && !failed(call); driver = driver->next) {
        const int64_t info = try_driver(call, driver, p);
        if (info != DECLINED)
            return info;
        empty_arenas(call);
    }
    return 0;
}
