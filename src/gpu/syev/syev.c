/* The standard and the generalized Hermitian eigenproblem on one device. All of LAPACK's drivers for them
 * take the same way here. */
#include "generalized.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/driver.h"
#include "gpu/sytrd/reduction.h"
#include "spectrum.h"

typedef struct {
    bool in_two_stages;
    Reduction reduction;
    Spectrum spectrum;
    Matrix l, info, exponent;
} Workspace;

static bool wants_two_stages(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;

    w->in_two_stages =
        two_stages_are_faster(call, p->type, p->n, wants_vectors(p) ? FOR_VECTORS : FOR_VALUES);
    return w->in_two_stages;
}

/* A formed Q comes with short runs, which would slow down the solves with B's factor. */
static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    const bool may_form_q = option(p, "range") != 'V' && !option(p, "itype");

    w->reduction = carve_reduction(call, p->type, p->n, most_vectors(p), may_form_q, w->in_two_stages);
    w->spectrum = carve_spectrum(call, w->reduction.d, w->reduction.e, wants_vectors(p));
    w->l = scratch(call, p->type, p->n, option(p, "itype") ? p->n : 0);
    w->info = scratch(call, INT64, 1, 1);
    w->exponent = scratch(call, INT32, 1, 1);
}

/* A run goes back while the next is formed. */
static void send_vectors(Call *call, const Problem *p, const Workspace *w, int64_t first, int64_t count)
{
    const ReductionQ *const q = &w->reduction.q;
    const Division *const division = &w->spectrum.division;
    const HostMatrix z = vectors_view(p, count);
    const Matrix wanted = columns(w->reduction.z, 0, count);

    if (needs_all_columns(q))
        form_vectors(call, division, EIGENVECTORS, first, wanted);
    begin_product(call, on_stream(call, FIRST_BACKGROUND), q, wanted);
    for (int64_t j = 0; j < count; j += run_of(&q->first, wanted, j).cols) {
        const Matrix run = run_of(&q->first, wanted, j);

        if (!needs_all_columns(q))
            form_vectors(call, division, EIGENVECTORS, first + j, run);
        finish_product(call, q, run);
        finish_vectors(call, p, w->l, run);
        download(call, run, host_block(z, 0, j, p->n, run.cols), WHOLE);
    }
}

static void send_factor(Call *call, const Problem *p, const Workspace *w)
{
    download(call, w->l, lower_view(p, "b"), triangle_part(p));
}

/* Puts the matrix that is to be reduced in its place. Returns INFO. */
static int64_t load(Call *call, const Problem *p, const Workspace *w)
{
    const bool is_generalized = option(p, "itype");

    if (!is_generalized)
        upload(call, lower_view(p, "a"), w->reduction.a, triangle_part(p));
    prepare_reduction(call, &w->reduction);
    const int64_t info = is_generalized ? load_standard_form(call, p, w->l, w->reduction.a, w->info) : 0;
    await_transfers(call);
    return info;
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const Reduction *r = &w->reduction;
    const int64_t info = load(call, p, w);

    if (info || failed(call))
        return info;
    if (!accept_matrix(call, r))
        return DECLINED;

    /* C may have overflowed, and the call can still be forwarded. */
    const double unit = normalize(call, &r->a, 1, w->exponent);
    reduce(call, r);
    yield_multiprocessors(call);

    /* B can no longer be forwarded once its factor goes back, so that waits for the last step that hides it.
     */
    if (!wants_vectors(p))
        send_factor(call, p, w);
    const Selection selection = find_eigenvalues(call, &w->spectrum, p, unit);
    const int64_t found = send_eigenvalues(&w->spectrum, p, selection);
    if (wants_vectors(p))
        send_factor(call, p, w);
    if (wants_vectors(p) && found > 0)
        send_vectors(call, p, w, selection.wanted.first, found);
    return 0;
}

static const Driver one_stage = {sizeof(Workspace), .carve = carve, solve};
const Driver syev_driver = {sizeof(Workspace), wants_two_stages, carve, solve, .next = &one_stage};
