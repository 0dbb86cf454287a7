#include "policy.h"

#include <pthread.h>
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

/* The living threads that have made a call worth offloading. They are taken to make more at the same time. */
static _Atomic int64_t callers;
static pthread_key_t is_caller;
static bool can_count;

static void forget_caller(void *unused)
{
    (void)unused;
    callers--;
}

static void create_key(void)
{
    can_count = pthread_key_create(&is_caller, forget_caller) == 0;
}

static int64_t count_callers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, create_key);
    if (can_count && !pthread_getspecific(is_caller) && pthread_setspecific(is_caller, &is_caller) == 0)
        callers++;
    return callers;
}

/* The model is rough, so the GPU must win by half. */
static bool clearly_gains(int64_t cpu, int64_t gpu)
{
    return cpu >= plus(gpu, gpu / 2);
}

Route choose_route(Mode mode, Cost cost)
{
    if (mode != MODE_AUTO)
        return (Route){mode == MODE_GPU, .reason = REASON_FORCED};
    if (!clearly_gains(cost.cpu, cost.gpu))
        return (Route){false, .reason = REASON_SMALL};

    const int64_t threads = max(count_callers(), 1);
    const int64_t cpu = max(cost.cpu / threads, cost.cpu_share),
                  gpu = max(cost.gpu / threads, cost.gpu_share);
    if (!clearly_gains(cpu, gpu))
        return (Route){false, .reason = REASON_THREADS};
    if (!pays_for_startup(cpu - gpu))
        return (Route){false, .reason = REASON_STARTUP};
    return (Route){true, .reason = REASON_FASTER};
}
