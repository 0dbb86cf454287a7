/* The reordering of a Schur form. The shim gets the condition numbers from the next LAPACK. */
#include "gpu/runtime/driver.h"
#include "schur.h"

typedef struct {
    GivenSchur given;
    Schur schur;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;
    const int64_t q_order = operand(p, "q").rows;

    w->given = carve_given_schur(call, p);
    w->schur = carve_schur(call, w->given.t, scratch(call, p->type, q_order, q_order));
}

static int64_t reorder(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    const Matrix t = w->given.t, q = w->schur.windows.z;

    upload(call, host_operand(p, "q"), q, WHOLE);
    upload_and_select(call, p, &w->given);

    const int exponent = scale_into_range(call, t, w->schur.status);
    const bool is_ordered = reorder_schur_form(call, &w->schur, w->given.marks);
    return_eigenvalues(call, p, &w->schur, (Range){0, p->n}, exponent);
    scale_by_power(call, t, -exponent);
    download(call, t, host_operand(p, "t"), operand(p, "t").part);
    download(call, q, host_operand(p, "q"), WHOLE);
    return !is_ordered;
}

const Driver trsen_driver = {sizeof(Workspace), .carve = carve, reorder};
