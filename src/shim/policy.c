#include "policy.h"

#include <stdatomic.h>

#include "cost.h"

/* What the calls so far would have saved on the GPU. It stops growing once it pays for the start-up. */
static _Atomic int64_t forgone;

static bool pays_for_startup(int64_t saving)
{
    if (atomic_load(&forgone) >= STARTUP_COST)
        return true;
    saving = min(saving, STARTUP_COST);
    return atomic_fetch_add(&forgone, saving) + saving >= STARTUP_COST;
}

Route choose_route(Mode mode, Cost cost)
{
    if (mode != MODE_AUTO)
        return (Route){mode == MODE_GPU, REASON_FORCED};

    /* The model is rough, so the GPU must win by half. */

    if (cost.cpu < plus(cost.gpu, cost.gpu / 2))
        return (Route){false, REASON_SMALL};
    if (!pays_for_startup(cost.cpu - cost.gpu))
        return (Route){false, REASON_STARTUP};
    return (Route){true, REASON_FASTER};
}
