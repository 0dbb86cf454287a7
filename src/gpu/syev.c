/* The standard and the generalized Hermitian eigenproblem. All of LAPACK's drivers for them take the same way
 * here.
 *
 * With B = L L^H, a generalized problem is the standard one for C, and its vectors x follow from C's y:
 *
 *     type 1   A x = w B x   C = L^-1 A L^-H   x = L^-H y
 *     type 2   A B x = w x   C = L^H A L       x = L^-H y
 *     type 3   B A x = w x   C = L^H A L       x = L y
 */
#include "arena.h"
#include "blas.h"
#include "drivers.h"
#include "normalize.h"
#include "reduction.h"
#include "spectrum.h"
#include "transfer.h"
#include "unpivoted.h"

/* An upper triangle is reversed, as sytrd's is. That would turn U^H U into U U^H, so here it is taken as its
 * adjoint. */
static HostMatrix lower_view(const Problem *p, Array array)
{
    const HostMatrix a = host_matrix(p->type, array, p->n, p->n);
    return p->itype ? adjoint_if(p->upper, a) : reversed_if(p->upper, a);
}

/* a := C */
static void to_standard_form(Call *call, const Problem *p, Matrix l, Matrix a)
{
    mirror_lower(call, a);
    if (p->itype == 1) {
        solve_triangle(call, LEFT, NON_UNIT_LOWER, PLAIN, l, a);
        solve_triangle(call, RIGHT, NON_UNIT_LOWER, ADJOINT, l, a);
    } else {
        multiply_triangle(call, LEFT, NON_UNIT_LOWER, ADJOINT, l, a);
        multiply_triangle(call, RIGHT, NON_UNIT_LOWER, PLAIN, l, a);
    }
    mirror_lower(call, a);
}

int64_t drive_sygst(Call *call, const Problem *p)
{
    Matrix a, l;

    do {
        a = scratch(call, p->type, p->n, p->n);
        l = scratch(call, p->type, p->n, p->n);
    } while (arena_grew(call));
    if (failed(call))
        return 0;

    upload(call, lower_view(p, p->a), a, triangle_part(p));
    await(call, upload(call, lower_view(p, p->b), l, triangle_part(p)));
    to_standard_form(call, p, l, a);
    download(call, a, lower_view(p, p->a), triangle_part(p));
    return 0;
}

typedef struct {
    Reduction reduction;
    Spectrum spectrum;
    Matrix l, info, exponent;
} Workspace;

static Workspace carve(Call *call, const Problem *p)
{
    const int64_t vectors = !p->vectors ? 0 : p->selection == BY_INDEX ? p->iu - p->il + 1 : p->n;
    const bool in_two_stages =
        two_stages_are_faster(call, p->type, p->n, p->vectors ? FOR_VECTORS : FOR_VALUES);
    const Reduction r = carve_reduction(call, p->type, p->n, vectors, in_two_stages);

    return (Workspace){r, carve_spectrum(call, r.d, r.e, p->vectors),
                       scratch(call, p->type, p->n, p->itype ? p->n : 0), scratch(call, INT64, 1, 1),
                       scratch(call, INT32, 1, 1)};
}

/* From the first count eigenvectors of T to the caller's. A run goes back while the next is transformed. */
static void send_vectors(Call *call, const Problem *p, const Workspace *w, int64_t count)
{
    const Reduction *r = &w->reduction;
    const HostMatrix z = upside_down_if(p->upper && !p->itype, host_matrix(p->type, p->z, p->n, count));

    begin_back_transformation(call, r, columns(r->z, 0, count), false);
    for (int64_t j = 0; j < count; j += r->q.run) {
        const Matrix run = columns(r->z, j, min(r->q.run, count - j));

        finish_back_transformation(call, r, run);
        if (p->itype == 3)
            multiply_triangle(call, LEFT, NON_UNIT_LOWER, PLAIN, w->l, run);
        else if (p->itype)
            solve_triangle(call, LEFT, NON_UNIT_LOWER, ADJOINT, w->l, run);
        download(call, run, host_block(z, 0, j, p->n, run.cols), WHOLE);
    }
}

int64_t drive_syev(Call *call, const Problem *p)
{
    const HostMatrix b = p->itype ? lower_view(p, p->b) : (HostMatrix){0};
    Workspace w;
    const Reduction *r = &w.reduction;

    do
        w = carve(call, p);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    const Ticket b_arrival = upload(call, b, w.l, triangle_part(p));
    const Ticket a_arrival = upload(call, lower_view(p, p->a), r->a, triangle_part(p));
    prepare_reduction(call, r);
    await(call, b_arrival);
    const int64_t not_definite = p->itype ? cholesky(call, w.l, w.info) : 0;
    if (not_definite)
        return p->n + not_definite;
    await(call, a_arrival);
    if (p->itype)
        to_standard_form(call, p, w.l, r->a);

    /* C may have overflowed, and the call can still be forwarded. */
    const double unit = normalize(call, &r->a, 1, w.exponent);
    download(call, w.l, b, triangle_part(p));
    reduce(call, r);
    *p->found = solve_tridiagonal(call, &w.spectrum, p, unit, r->z);
    if (p->vectors && *p->found > 0)
        send_vectors(call, p, &w, *p->found);
    return 0;
}

#define SAME_AS_SYEV __attribute__((alias("drive_syev")))
Driver drive_syevd SAME_AS_SYEV, drive_syevr SAME_AS_SYEV, drive_syevx SAME_AS_SYEV;
Driver drive_sygv SAME_AS_SYEV, drive_sygvd SAME_AS_SYEV, drive_sygvx SAME_AS_SYEV;
