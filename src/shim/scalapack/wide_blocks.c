#include "wide_blocks.h"

#include "description/request.h"
#include "routines/catalogue.h"
#include "shim/abi/intercept.h"
#include "shim/process/config.h"
#include "shim/route/policy.h"

/* The card's products then take longer than the transfers of their sum, and each panel is a small part of a
 * matrix that exceeds it. */
enum { WIDE_BLOCK = 1024 };

static _Thread_local bool is_wide;

bool gains_from_wide_blocks(const GridCall *call)
{
    const Problem *const p = &call->request.problem;
    const int64_t *const extent = call->grid.extent.along, depth = p->k ? p->k : is_right(p) ? p->n : p->m;
    const Option local_product[] = {{"m", (p->m ? p->m : p->n) / extent[GRID_ROWS]},
                                    {"n", p->n / extent[GRID_COLUMNS]},
                                    {"k", min(depth, WIDE_BLOCK)},
                                    {"alpha", 1},
                                    {"beta", 1},
                                    {"", 0}};
    const Variant gemm = variant_of(ROUTINE_gemm, p->type);
    int64_t values[MOST_ARGUMENTS];
    Request request;

    if (!is_pblas(call->routine))
        return false;
    sketch(gemm, local_product, &request, values);
    return config()->mode == MODE_GPU ||
           would_gain(gemm.description->cost(&request.problem), call->next.library);
}

void forward_with_wide_blocks(const GridCall *call)
{
    is_wide = true;
    call->routine->call(call->next.function, call->given);
    is_wide = false;
}

/* The result is in a register, which holds an integer of either width. */
EXPORT int64_t interposed_pilaenv_(void *context, void *precision);
int64_t interposed_pilaenv_(void *context, void *precision)
{
    static Symbol own = {.name = "pilaenv_", .is_exact = true};

    if (is_wide)
        return WIDE_BLOCK;
    return ((int64_t (*)(void *, void *, size_t))next_scalapack(&own, __builtin_return_address(0)).function)(
        context, precision, 1);
}
INTERPOSE(pilaenv_);
