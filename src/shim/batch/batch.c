#include "batch.h"

#include <errno.h>

#include "batch_loop.h"
#include "description/cost.h"
#include "shim/abi/intercept.h"
#include "shim/abi/offload.h"
#include "shim/link/device_batches.h"

int64_t item_span(const BatchArray *array)
{
    if (array->rows == 0 || array->cols == 0)
        return 0;
    return array->row_major ? (array->rows - 1) * array->ld + array->cols
                            : (array->cols - 1) * array->ld + array->rows;
}

/* The CPU takes one item at a time, on one core unless it is large. On the GPU each has one multiprocessor,
 * and the unblocked kernels, which take the largest ones, are several times slower than the others. */
static Cost batch_cost(const Batch *batch)
{
    enum { MULTIPROCESSORS = 132 };
    const BatchArray *a = &batch->arrays[BATCH_A], *b = &batch->arrays[BATCH_B];
    const int64_t order = min(a->rows, a->cols);
    const bool has_pivots = batch->arrays[BATCH_IPIV].rows > 0;
    const bool is_unblocked = max(a->rows, a->cols) > (a->triangle || has_pivots ? 128 : 1024);
    const Rates rates = {NO_CURVE, .cpu_rate = 15 + min(order / 20, 100), .cpu_per_element = 6,
                         .gpu_rate = is_unblocked ? 4 : 25};
    const int64_t elements = plus(times(a->rows, a->cols), times(b->rows, b->cols));
    const int64_t updated = a->written ? elements : times(b->rows, b->cols);
    const int64_t flops = volume(a->triangle || has_pivots ? 1 : 2, updated, order, 1);
    const Cost item = predict(batch->problem.type, rates, (Work){flops, elements, 0, 0});
    const int64_t waves = (batch->count - 1) / MULTIPROCESSORS + 1;

    return (Cost){NO_CURVE,
                  item.type,
                  times(item.cpu, batch->count),
                  .products = times(item.products, waves),
                  .flops = times(item.flops, batch->count),
                  .bytes = volume(2 * element_size(a->type), elements, batch->count, 1)};
}

static const char *name_of_batch(const BatchProblem *p)
{
#define NAMES(real, hermitian)                                                                               \
    {                                                                                                        \
        {"s" real, "s" real}, {"d" real, "d" real}, {"c" real, "c" hermitian},                               \
        {                                                                                                    \
            "z" real, "z" hermitian                                                                          \
        }                                                                                                    \
    }
#define BATCH_NAMES(real, hermitian) NAMES(#real "_batch", #hermitian "_batch")
    static const char *const names[BATCH_ROUTINES][COMPLEX128 + 1][2] = {
        [BATCH_GEQRF] = BATCH_NAMES(geqrf, geqrf), [BATCH_GELS] = BATCH_NAMES(gels, gels),
        [BATCH_ORGQR] = BATCH_NAMES(orgqr, ungqr), [BATCH_ORMQR] = BATCH_NAMES(ormqr, unmqr),
        [BATCH_SYTRD] = BATCH_NAMES(sytrd, hetrd), [BATCH_SYTRF] = BATCH_NAMES(sytrf, hetrf),
        [BATCH_SYTRS] = BATCH_NAMES(sytrs, hetrs), [BATCH_GETRF] = BATCH_NAMES(getrf, getrf),
        [BATCH_GETRS] = BATCH_NAMES(getrs, getrs), [BATCH_POTRF] = BATCH_NAMES(potrf, potrf),
        [BATCH_POTRS] = BATCH_NAMES(potrs, potrs)};

    return names[p->routine][p->type][p->hermitian];
}

static hoist_status run_on_device(const Batch *batch, Route *route)
{
    const Result result = queue_on_device(batch);

    *route = (Route){true, REASON_ON_DEVICE, result.kernel, .devices = 1};
    if (result.outcome == NO_GPU)
        return HOIST_NO_GPU;
    return result.outcome == SOLVED      ? HOIST_OK
           : result.outcome == NO_MEMORY ? HOIST_BAD_WORKSPACE
                                         : HOIST_DEVICE_ERROR;
}

static hoist_status run_on_host(Batch *batch, const void *caller, const Fallback *fallback, Route *route)
{
    const Mode mode = config()->mode;

    *route = choose_route(mode, NULL, batch_cost(batch), (Library){0});
    if (!route->gpu && mode == MODE_AUTO && !fallback && !lapack_can_loop(batch, caller))
        *route = (Route){true, REASON_NO_LAPACK, .devices = 1};
    if (route->gpu)
        offload("a batch", NULL, batch, route);
    if (route->gpu)
        return HOIST_OK;

    enter_lapack(route);
    if (fallback)
        fallback->run(fallback->closure);
    const hoist_status status = fallback ? HOIST_OK : loop_over_lapack(batch, caller);
    leave_lapack(route);
    return status;
}

hoist_status run_batch(Batch batch, const void *caller, const Fallback *fallback)
{
    const int caller_errno = errno;
    const BatchProblem *const p = &batch.problem;
    const Watch watch = batch.workspace_query ? (Watch){0} : start_of_call(name_of_batch(p), true);
    Record record = {name_of_batch(p), 3,
                     .fields = {{"m", p->m, false}, {"n", p->n, false}, {"count", batch.count, false}}};

    batch.pinned = config()->batch_kernel;
    const hoist_status status = batch.on_device ? run_on_device(&batch, &record.route)
                                                : run_on_host(&batch, caller, fallback, &record.route);
    if (!batch.workspace_query)
        end_of_call(watch, status == HOIST_OK ? &record : NULL);
    errno = caller_errno;
    return status;
}
