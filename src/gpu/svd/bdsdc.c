/* The singular value decomposition of a bidiagonal matrix. A lower one is the transpose of an upper one. */
#include "contract/singular.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/copies.h"
#include "gpu/runtime/driver.h"
#include "gpu/syev/divide.h"
#include "singular_values.h"

typedef struct {
    Matrix diagonals[2], exponent, u, v;
    SingularValues values;
    Division division;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t n = p->n, count = operand(p, "u").cols;
    const Matrix d = scratch(call, p->type, n, 1), e = scratch(call, p->type, n, 1);

    *(Workspace *)workspace = (Workspace){{d, e},
                                          scratch(call, INT32, 1, 1),
                                          rows(scratch(call, p->type, n + 1, count), 0, n),
                                          rows(scratch(call, p->type, n + 1, count), 0, n),
                                          carve_singular_values(call, d, e),
                                          carve_bidiagonal_division(call, d, e, count > 0, count > 0)};
}

static int64_t decompose(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    Call *const beside = on_stream(call, FIRST_BACKGROUND);

    clear(call, w->diagonals[1]);
    upload(call, host_operand(p, "d"), w->diagonals[0], WHOLE);
    upload(call, host_operand(p, "e"), rows(w->diagonals[1], 0, p->n - 1), WHOLE);
    await_transfers(call);
    const double unit = normalize(call, w->diagonals, 2, w->exponent);
    const Range all = select_singular_values(call, &w->values, p, unit);
    follow(beside, call);
    const Matrix s = find_singular_values(beside, &w->values, p, all, unit);

    if (!is_empty(w->u)) {
        divide_and_conquer(call, &w->division);
        form_vectors(call, &w->division, is_upper(p) ? LEFT_VECTORS : RIGHT_VECTORS, 0, w->u);
        form_vectors(call, &w->division, is_upper(p) ? RIGHT_VECTORS : LEFT_VECTORS, 0, w->v);
        choose_signs_in_pairs(call, w->v, w->u);
        download(call, w->u, singular_vectors(p, false), WHOLE);
        download(call, w->v, singular_vectors(p, true), WHOLE);
    }
    download(beside, s, host_operand(p, "d"), WHOLE);
    return 0;
}

const Driver bdsdc_driver = {sizeof(Workspace), .carve = carve, decompose};
