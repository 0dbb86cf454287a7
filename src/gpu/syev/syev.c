/* The standard and the generalized Hermitian eigenproblem on one device. All of LAPACK's drivers for them
 * take the same way here. */
#include "generalized.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "gpu/runtime/transfer.h"
#include "gpu/sytrd/reduction.h"
#include "spectrum.h"

typedef struct {
    Reduction reduction;
    Spectrum spectrum;
    Matrix l, info, exponent;
} Workspace;

static Workspace carve(Call *call, const Problem *p, bool in_two_stages)
{
    const Reduction r = carve_reduction(call, p->type, p->n, most_vectors(p), in_two_stages);

    return (Workspace){r, carve_spectrum(call, r.d, r.e, p->vectors),
                       scratch(call, p->type, p->n, p->itype ? p->n : 0), scratch(call, INT64, 1, 1),
                       scratch(call, INT32, 1, 1)};
}

/* From the first count eigenvectors of T to the caller's. A run goes back while the next is transformed. */
static void send_vectors(Call *call, const Problem *p, const Workspace *w, int64_t count)
{
    const Reduction *r = &w->reduction;
    const HostMatrix z = vectors_view(p, count);

    begin_back_transformation(call, r, columns(r->z, 0, count), false);
    for (int64_t j = 0; j < count; j += r->q.run) {
        const Matrix run = columns(r->z, j, min(r->q.run, count - j));

        finish_back_transformation(call, r, run);
        finish_vectors(call, p, w->l, run);
        download(call, run, host_block(z, 0, j, p->n, run.cols), WHOLE);
    }
}

/* Takes the memory, and puts the matrix that is to be reduced there. Returns INFO. */
static int64_t load(Call *call, const Problem *p, bool in_two_stages, Workspace *w)
{
    do
        *w = carve(call, p, in_two_stages);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    if (!p->itype)
        upload(call, lower_view(p, p->a), w->reduction.a, triangle_part(p));
    prepare_reduction(call, &w->reduction);
    const int64_t info = p->itype ? load_standard_form(call, p, w->l, w->reduction.a, w->info) : 0;
    await_transfers(call);
    return info;
}

int64_t drive_syev(Call *call, const Problem *p)
{
    Workspace w;
    const Reduction *r = &w.reduction;
    int64_t info =
        load(call, p, two_stages_are_faster(call, p->type, p->n, p->vectors ? FOR_VECTORS : FOR_VALUES), &w);

    if (!info && !failed(call) && !accept_matrix(call, r))
        info = load(call, p, false, &w);
    if (info || failed(call))
        return info;

    /* C may have overflowed, and the call can still be forwarded. */
    const double unit = normalize(call, &r->a, 1, w.exponent);
    download(call, w.l, lower_view(p, p->b), triangle_part(p));
    reduce(call, r);
    *p->found = solve_tridiagonal(call, &w.spectrum, p, unit, &r->z);
    if (p->vectors && *p->found > 0)
        send_vectors(call, p, &w, *p->found);
    return 0;
}

#define SAME_AS_SYEV __attribute__((alias("drive_syev")))
Driver drive_syevd SAME_AS_SYEV, drive_syevr SAME_AS_SYEV, drive_syevx SAME_AS_SYEV;
Driver drive_sygv SAME_AS_SYEV, drive_sygvd SAME_AS_SYEV, drive_sygvx SAME_AS_SYEV;
