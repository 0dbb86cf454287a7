#include "generalized.h"

#include "gpu/blas/blas.h"
#include "gpu/cholesky/cholesky.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "gpu/runtime/transfer.h"
#include "kernels.h"

/* An upper triangle is reversed, as sytrd's is. That would turn U^H U into U U^H, so here it is taken as its
 * adjoint. */
HostMatrix lower_view(const Problem *p, Array array)
{
    const HostMatrix a = host_matrix(p->type, array, p->n, p->n);
    return p->itype ? adjoint_if(p->upper, a) : reversed_if(p->upper, a);
}

HostMatrix vectors_view(const Problem *p, int64_t count)
{
    return upside_down_if(p->upper && !p->itype, host_matrix(p->type, p->z, p->n, count));
}

int64_t most_vectors(const Problem *p)
{
    return !p->vectors ? 0 : p->selection == BY_INDEX ? p->iu - p->il + 1 : p->n;
}

/* a := C. The two sides leave errors that are large where B is nearly singular. They cancel in the small
 * eigenvalues only if both triangles are used. */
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
    average_with_adjoint(call, a);
}

int64_t load_standard_form(Call *call, const Problem *p, Matrix l, Matrix a, Matrix info)
{
    const Ticket b_arrival = upload(call, lower_view(p, p->b), l, triangle_part(p));
    const Ticket a_arrival = upload(call, lower_view(p, p->a), a, triangle_part(p));

    await(call, b_arrival);
    const int64_t not_definite = cholesky(call, l, info);
    if (not_definite)
        return p->n + not_definite;
    await(call, a_arrival);
    to_standard_form(call, p, l, a);
    if (p->upper) {
        reverse_rows(call, a);
        reverse_columns(call, a);
    }
    return 0;
}

void finish_vectors(Call *call, const Problem *p, Matrix l, Matrix y)
{
    if (p->itype && p->upper)
        reverse_rows(call, y);
    if (p->itype == 3)
        multiply_triangle(call, LEFT, NON_UNIT_LOWER, PLAIN, l, y);
    else if (p->itype)
        solve_triangle(call, LEFT, NON_UNIT_LOWER, ADJOINT, l, y);
    choose_signs(call, y, p->upper && !p->itype);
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
