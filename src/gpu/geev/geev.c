/* gees, geev and geevx. Each step gives the same bits whatever else is wanted. The shim sorts gees's result,
 * and gets geevx's RCONDV from the next LAPACK. */
#include <math.h>

#include "balancing.h"
#include "eigenvectors.h"
#include "gpu/gehrd/hessenberg.h"
#include "gpu/hseqr/schur.h"
#include "gpu/runtime/copies.h"
#include "gpu/runtime/driver.h"

/* The reduction's matrix is free before and after it. It first takes the input, then the reflectors, and at
 * last the Schur vectors with their rows in order. The eigenvectors of T then take Z's place. */
typedef struct {
    Matrix a, z;
    Balancing balancing;
    Gehrd reduction;
    FactoredQ q;
    Schur schur;
    Eigenvectors vectors;
    Matrix v[2];         /* for each side */
    Matrix norm, scales; /* the second has SCALE and ABNRM */
    Matrix cosines;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;
    const int64_t n = p->n;

    w->a = scratch(call, p->type, n, n);
    w->balancing = carve_balancing(call, n);
    w->reduction = carve_gehrd(call, p->type, n);
    for (Side side = LEFT; side <= RIGHT; side++)
        w->v[side] = scratch(call, p->type, n, host_eigenvectors(p, side).cols);
    if (w->v[LEFT].cols + w->v[RIGHT].cols + operand(p, "vs").cols > 0) {
        w->z = carve_padded(call, p->type, n, n);
        w->q = carve_hessenberg_q(call, w->reduction.panel.a, w->reduction.taus);
        w->vectors = carve_eigenvectors(call, w->z);
    }
    w->schur = carve_schur(call, w->a, w->z);
    w->norm = scratch(call, REAL64, 1, 1);
    w->scales = scratch(call, real_type(p->type), n + 1, 1);
    w->cosines = scratch(call, real_type(p->type), operand(p, "rconde").rows, 1);
}

static void note_balancing(Call *call, const Workspace *w, Range active, int exponent)
{
    double norm;

    clear(call, w->norm);
    raise_to_line_sums(call, w->a, false, w->norm);
    fetch(call, w->norm, &norm);
    describe_balancing(call, &w->balancing, active, ldexp(norm, -exponent), w->scales);
}

/* An INT32 is the first half of an INT64. */
static void return_balancing(Call *call, const Problem *p, const Workspace *w)
{
    for (int64_t i = 0; i < 2; i++) {
        const HostMatrix host = host_operand(p, i == 0 ? "ilo" : "ihi");
        download(call, (Matrix){host.type, 1, 1, 1, corner(w->balancing.bounds, i, 0).data}, host, WHOLE);
    }
    download(call, rows(w->scales, 0, p->n), host_operand(p, "scale"), WHOLE);
    download(call, corner(w->scales, p->n, 0), host_operand(p, "abnrm"), WHOLE);
}

static void make_eigenvectors(Call *call, const Workspace *w, Matrix schur_vectors)
{
    for (Side side = LEFT; side <= RIGHT; side++)
        if (!is_empty(w->v[side])) {
            solve_for_eigenvectors(call, &w->vectors, w->a, side);
            transform_eigenvectors(call, &w->vectors, side, schur_vectors, w->v[side]);
        }
    if (!is_empty(w->cosines))
        eigenvector_cosines(call, w->a, w->v[LEFT], w->v[RIGHT], w->cosines);
    for (Side side = LEFT; side <= RIGHT; side++)
        if (!is_empty(w->v[side]))
            finish_eigenvectors(call, w->a, &w->balancing, side, w->v[side]);
}

static int64_t decompose(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    const Matrix spare = w->reduction.panel.a;
    const bool wants_z = !is_empty(w->z), returns_t = operand(p, "a").intent & WRITTEN;
    const bool is_expert = operand(p, "scale").rows > 0;

    await(call, upload(call, host_operand(p, "a"), spare, WHOLE));
    const int exponent = scale_into_range(call, spare, w->schur.status);
    const Range active = balance(call, &w->balancing, option(p, "balanc"), spare, w->a);
    if (is_expert)
        note_balancing(call, w, active, exponent);

    /* A = Q H Q^H = Z T Z^H */
    run_gehrd(call, &w->reduction, w->a, active);
    if (wants_z)
        form_hessenberg_q(call, w->q, w->a, active, w->z);
    yield_multiprocessors(call);
    clear_lower(call, corner(w->a, 1, 0));
    run_qr_iteration(call, &w->schur, active, wants_z || returns_t);
    if (wants_z) {
        restore_row_order(call, w->balancing.order, w->z, spare);
        make_eigenvectors(call, w, spare);
    }

    return_eigenvalues(call, p, &w->schur, active, exponent);
    for (Side side = LEFT; side <= RIGHT; side++)
        download(call, w->v[side], host_eigenvectors(p, side), WHOLE);
    download(call, columns(spare, 0, operand(p, "vs").cols), host_operand(p, "vs"), WHOLE);
    download(call, w->cosines, host_operand(p, "rconde"), WHOLE);
    if (is_expert)
        return_balancing(call, p, w);
    if (returns_t) {
        scale_by_power(call, w->a, -exponent);
        download(call, w->a, host_operand(p, "a"), WHOLE);
    }
    return 0;
}

const Driver geev_driver = {sizeof(Workspace), .carve = carve, decompose};
