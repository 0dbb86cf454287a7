/* All of LAPACK's drivers of the singular value decomposition take the same way here. */
#include "contract/singular.h"
#include "decomposition.h"
#include "drivers.h"

static bool is_wide(const Problem *p)
{
    return p->m < p->n;
}

static HostMatrix host_of(const Problem *p, Side side)
{
    return singular_vectors(p, (side == RIGHT) != is_wide(p));
}

/* The short vectors give the long ones their signs, so they are formed even if they are not wanted. */
static int64_t short_columns(const Problem *p)
{
    return max(host_of(p, RIGHT).cols, min(host_of(p, LEFT).cols, min(p->m, p->n)));
}

/* LAPACK reduces the L of a wide matrix, which decides the phases of complex vectors. */
static bool plan(UNUSED Call *call, const Problem *p, void *workspace)
{
    const bool qr_first = option(p, "qr");

    ((Decomposition *)workspace)->shape = (SvdShape){adjoint_if(is_wide(p), host_operand(p, "a")),
                                                     {host_of(p, LEFT).cols, short_columns(p)},
                                                     .qr_first = qr_first,
                                                     .of_adjoint = qr_first && is_wide(p),
                                                     .is_sure = option(p, "range") != 'V',
                                                     .height = max(p->m, p->n)};
    return true;
}

static bool plan_band(Call *call, const Problem *p, void *workspace)
{
    return plan(call, p, workspace) && plan_two_stages(call, &((Decomposition *)workspace)->shape);
}

static bool plan_blocks(Call *call, const Problem *p, void *workspace)
{
    return plan(call, p, workspace) && plan_row_blocks(call, p, carve_decomposition, workspace);
}

/* Bisection runs beside the vectors, so the values are the same with and without them. */
static int64_t decompose(Call *call, const Problem *p, void *workspace)
{
    const Decomposition *const w = workspace;
    Call *const beside = on_stream(call, FIRST_BACKGROUND + 1);
    const HostMatrix hosts[] = {host_of(p, LEFT), host_of(p, RIGHT)};
    double unit;

    if (!load_and_reduce(call, w, (Matrix){0}, &unit))
        return DECLINED;
    const Range wanted = select_singular_values(call, &w->values, p, unit);
    follow(beside, call);
    const Matrix s = find_singular_values(beside, &w->values, p, wanted, unit);
    const int64_t most = option(p, "range") ? s.rows : INT64_MAX;
    const int64_t counts[] = {min(hosts[LEFT].cols, most), min(short_columns(p), most)};

    if (counts[LEFT] + counts[RIGHT] > 0)
        find_vectors(call, w, wanted, counts, hosts);
    download(beside, s, host_block(host_operand(p, "s"), 0, 0, s.rows, 1), WHOLE);
    report_found(call, s.rows);
    return 0;
}

static const Driver one_stage = {sizeof(Decomposition), plan, carve_decomposition, .run = decompose};
const Driver gesdd_driver = {sizeof(Decomposition),  plan_band, carve_decomposition, decompose, &one_stage,
                             .next_needs_less = true};
const Driver out_of_core_gesdd = {sizeof(Decomposition), plan_blocks, carve_decomposition, .run = decompose};
