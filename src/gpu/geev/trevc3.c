/* The eigenvectors of a Schur form. A selection is taken from all of them. */
#include "eigenvectors.h"
#include "gpu/hseqr/schur.h"
#include "gpu/runtime/driver.h"

typedef struct {
    GivenSchur given;
    Eigenvectors vectors;
    Matrix q[2], v[2]; /* for each side */
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;

    w->given = carve_given_schur(call, p);
    w->vectors = carve_eigenvectors(call, scratch(call, p->type, p->n, p->n));
    for (Side side = LEFT; side <= RIGHT; side++) {
        const int64_t n = host_eigenvectors(p, side).rows;

        w->q[side] = scratch(call, p->type, n, option(p, "howmny") == 'B' ? n : 0);
        w->v[side] = scratch(call, p->type, n, n);
    }
}

static void make_side(Call *call, const Workspace *w, Side side)
{
    solve_for_eigenvectors(call, &w->vectors, w->given.t, side);
    if (is_empty(w->q[side])) {
        gather_marked_columns(call, w->given.marks, w->vectors.x, w->v[side]);
        return;
    }
    transform_eigenvectors(call, &w->vectors, side, w->q[side], w->v[side]);
    normalize_by_largest(call, w->given.t, w->v[side]);
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;

    for (Side side = LEFT; side <= RIGHT; side++)
        upload(call, host_eigenvectors(p, side), w->q[side], WHOLE);

    const int64_t count = upload_and_select(call, p, &w->given);
    if (count > option(p, "mm"))
        fail(call, MALFORMED, NULL);
    for (Side side = LEFT; side <= RIGHT; side++)
        if (!is_empty(w->v[side]))
            make_side(call, w, side);
    for (Side side = LEFT; side <= RIGHT; side++)
        download(call, columns(w->v[side], 0, count),
                 host_block(host_eigenvectors(p, side), 0, 0, p->n, count), WHOLE);
    if (operand(p, "select").intent & WRITTEN)
        download(call, w->given.select, host_operand(p, "select"), WHOLE);
    return 0;
}

const Driver trevc3_driver = {sizeof(Workspace), .carve = carve, solve};
