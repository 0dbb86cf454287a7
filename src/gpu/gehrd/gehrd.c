/* The reduction to Hessenberg form, and its Q. */
#include "gpu/runtime/copies.h"
#include "gpu/runtime/driver.h"
#include "hessenberg.h"

typedef struct {
    Matrix a;
    Gehrd reduction;
} Reduction;

static void carve_reduction(Call *call, const Problem *p, void *workspace)
{
    *(Reduction *)workspace =
        (Reduction){scratch(call, p->type, p->n, p->n), carve_gehrd(call, p->type, p->n)};
}

/* Only the rows up to IHI of the columns from ILO on are read and changed. */
static int64_t reduce(Call *call, const Problem *p, void *workspace)
{
    const Reduction *const w = workspace;
    const Range active = active_range(p);
    const HostMatrix host =
        host_block(host_operand(p, "a"), 0, active.first, active.end, p->n - active.first);
    const Matrix used = block(w->a, 0, active.first, host.rows, host.cols);

    clear(call, w->a);
    await(call, upload(call, host, used, WHOLE));
    run_gehrd(call, &w->reduction, w->a, active);
    download(call, used, host, WHOLE);
    download(call, corner(w->reduction.taus, 1, 0), host_operand(p, "tau"), WHOLE);
    return 0;
}

typedef struct {
    Matrix a;
    FactoredQ q;
    Matrix z;
} Generation;

static void carve_generation(Call *call, const Problem *p, void *workspace)
{
    Generation *const w = workspace;
    const Matrix taus = scratch(call, p->type, p->n, 1);

    w->a = scratch(call, p->type, p->n, p->n);
    w->q = carve_hessenberg_q(call, carve_padded(call, p->type, p->n, p->n), taus);
    w->z = carve_padded(call, p->type, p->n, p->n);
}

static int64_t generate(Call *call, const Problem *p, void *workspace)
{
    const Generation *const w = workspace;
    const Range active = active_range(p);
    const int64_t j = active.first, k = active.end - j;
    const HostMatrix a = host_operand(p, "a");

    clear(call, w->q.tau);
    upload(call, host_block(host_operand(p, "tau"), j, 0, k - 1, 1), rows(w->q.tau, j + 1, k - 1), WHOLE);
    await(call, upload(call, host_block(a, j, j, k, k), square_at(w->a, active), band(2, UNBOUNDED)));
    form_hessenberg_q(call, w->q, w->a, active, w->z);
    download(call, w->z, a, WHOLE);
    return 0;
}

const Driver gehrd_driver = {sizeof(Reduction), .carve = carve_reduction, reduce};
const Driver orghr_driver = {sizeof(Generation), .carve = carve_generation, generate};
