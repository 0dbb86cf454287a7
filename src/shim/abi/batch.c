#include "batch.h"

#include <errno.h>

#include "intercept.h"
#include "routines/cost.h"
#include "shim/link/module.h"

enum { READ = 1, WRITTEN = 2, TRIANGLE = 4 };

static void lay_out(Batch *batch, BatchSlot slot, int64_t rows, int64_t cols, int use)
{
    BatchArray *array = &batch->arrays[slot];
    const Type type = batch->problem.type;

    array->type = slot == BATCH_INFO                   ? batch->problem.integer
                  : slot == BATCH_IPIV                 ? INT32
                  : slot == BATCH_D || slot == BATCH_E ? real_type(type)
                                                       : type;
    array->rows = rows;
    array->cols = cols;
    array->read = use & READ;
    array->written = use & WRITTEN;
    array->triangle = use & TRIANGLE;
    if (slot != BATCH_A && slot != BATCH_B) {
        array->ld = max(rows, 1);
        array->row_major = false;
    }
}

void lay_out_batch(Batch *batch)
{
    const Problem *p = &batch->problem;
    const Operation operation = p->operation;

    lay_out(batch, BATCH_INFO, 1, 1, WRITTEN);
    if (operation == OPERATION_geqrf || operation == OPERATION_gels || operation == OPERATION_orgqr) {
        lay_out(batch, BATCH_A, p->m, p->n, READ | WRITTEN);
        lay_out(batch, BATCH_TAU, operation == OPERATION_orgqr ? p->k : min(p->m, p->n), 1,
                operation == OPERATION_orgqr ? READ : WRITTEN);
        lay_out(batch, BATCH_B, max(p->m, p->n), p->nrhs, READ | WRITTEN);
    } else if (operation == OPERATION_ormqr) {
        lay_out(batch, BATCH_A, p->right ? p->n : p->m, p->k, READ);
        lay_out(batch, BATCH_TAU, p->k, 1, READ);
        lay_out(batch, BATCH_B, p->m, p->n, READ | WRITTEN);
    } else if (operation == OPERATION_sytrd) {
        lay_out(batch, BATCH_A, p->n, p->n, READ | WRITTEN | TRIANGLE);
        lay_out(batch, BATCH_D, p->n, 1, WRITTEN);
        lay_out(batch, BATCH_E, max(p->n - 1, 0), 1, WRITTEN);
        lay_out(batch, BATCH_TAU, max(p->n - 1, 0), 1, WRITTEN);
    } else {
        lay_out(batch, BATCH_A, p->n, p->n, READ | TRIANGLE | (operation == OPERATION_sytrf ? WRITTEN : 0));
        lay_out(batch, BATCH_IPIV, p->n, 1, operation == OPERATION_sytrf ? WRITTEN : READ);
        lay_out(batch, BATCH_B, p->n, p->nrhs, READ | WRITTEN);
    }
}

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
    const bool is_unblocked = max(a->rows, a->cols) > (a->triangle ? 128 : 1024);
    const Rates rates = {FAMILIES, .cpu_rate = 15 + min(order / 20, 100), .cpu_per_element = 6,
                         .gpu_rate = is_unblocked ? 4 : 25};
    const int64_t elements = plus(times(a->rows, a->cols), times(b->rows, b->cols));
    const int64_t updated = a->written ? elements : times(b->rows, b->cols);
    const int64_t flops = volume(a->triangle ? 1 : 2, updated, order, 1);
    const Cost item = predict(batch->problem.type, rates, (Work){flops, elements, 0, 0});
    const int64_t waves = (batch->count - 1) / MULTIPROCESSORS + 1;

    return (Cost){FAMILIES,
                  item.type,
                  times(item.cpu, batch->count),
                  .products = times(item.products, waves),
                  .flops = times(item.flops, batch->count),
                  .bytes = volume(2 * element_size(a->type), elements, batch->count, 1)};
}

static void record_batch(const Batch *batch, Route route, int64_t start)
{
    static const char *const names[][COMPLEX128 + 1][2] = {
#define ROUTINE(name, complex_name, ...)                                                                     \
    {{"s" #name "_batch", "s" #name "_batch"},                                                               \
     {"d" #name "_batch", "d" #name "_batch"},                                                               \
     {"c" #name "_batch", "c" #complex_name "_batch"},                                                       \
     {"z" #name "_batch", "z" #complex_name "_batch"}},
#include "routines/routines.def"
#undef ROUTINE
    };
    static Tally tallies[sizeof names / sizeof *names][COMPLEX128 + 1][2];
    static const Field fields[MOST_FIELDS] = {{"m", 0, NUMBER}, {"n", 1, NUMBER}, {"count", 2, NUMBER}};
    const Problem *p = &batch->problem;
    int64_t values[] = {p->m, p->n, batch->count};
    void *const at[] = {&values[0], &values[1], &values[2]};

    record_call(&tallies[p->operation][p->type][p->hermitian],
                (Record){names[p->operation][p->type][p->hermitian], fields, {at, ILP64}, route, 0}, start);
}

static hoist_status run_on_device(Batch *batch, Route *route)
{
    Result result;

    *route = (Route){true, REASON_ON_DEVICE, .devices = 1};
    if (module_run(NULL, batch, &result) != REASON_NONE)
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
    const int64_t start = start_of_call();
    Route route;

    batch.pinned = config()->batch_kernel;
    batch.chosen = &route.kernel;
    const hoist_status status =
        batch.on_device ? run_on_device(&batch, &route) : run_on_host(&batch, caller, fallback, &route);
    if (status == HOIST_OK && !batch.workspace_query)
        record_batch(&batch, route, start);
    errno = caller_errno;
    return status;
}
