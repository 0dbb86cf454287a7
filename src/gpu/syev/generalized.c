#include "generalized.h"

#include "gpu/blas/blas.h"
#include "gpu/cholesky/cholesky.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"

/* An upper triangle is reversed, as sytrd's is. That would turn U^H U into U U^H, so here it is taken as its
 * adjoint. */
HostMatrix lower_view(const Problem *p, const char *name)
{
    const HostMatrix a = host_operand(p, name);
    return option(p, "itype") ? adjoint_if(is_upper(p), a) : reversed_if(is_upper(p), a);
}

HostMatrix vectors_view(const Problem *p, int64_t count)
{
    return upside_down_if(is_upper(p) && !option(p, "itype"),
                          host_block(host_operand(p, "z"), 0, 0, p->n, count));
}

int64_t most_vectors(const Problem *p)
{
    return wants_vectors(p) ? most_eigenvalues(p) : 0;
}

/* a := C. The two sides leave errors that are large where B is nearly singular. They cancel in the small
 * eigenvalues only if both triangles are used. */
static void to_standard_form(Call *call, const Problem *p, Matrix l, Matrix a)
{
    mirror_lower(call, a);
    if (option(p, "itype") == 1) {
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
    const Ticket b_arrival = upload(call, lower_view(p, "b"), l, triangle_part(p));
    const Ticket a_arrival = upload(call, lower_view(p, "a"), a, triangle_part(p));

    await(call, b_arrival);
    const int64_t not_definite = cholesky(call, l, info);
    if (not_definite)
        return p->n + not_definite;
    await(call, a_arrival);
    to_standard_form(call, p, l, a);
    if (is_upper(p)) {
        reverse_rows(call, a);
        reverse_columns(call, a);
    }
    return 0;
}

void finish_vectors(Call *call, const Problem *p, Matrix l, Matrix y)
{
    if (option(p, "itype") && is_upper(p))
        reverse_rows(call, y);
    if (option(p, "itype") == 3)
        multiply_triangle(call, LEFT, NON_UNIT_LOWER, PLAIN, l, y);
    else if (option(p, "itype"))
        solve_triangle(call, LEFT, NON_UNIT_LOWER, ADJOINT, l, y);
    choose_signs(call, y, is_upper(p) && !option(p, "itype"));
}

typedef struct {
    Matrix a, l;
} Workspace;

static void carve_sygst(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;

    w->a = scratch(call, p->type, p->n, p->n);
    w->l = scratch(call, p->type, p->n, p->n);
}

static int64_t run_sygst(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    upload(call, lower_view(p, "a"), w->a, triangle_part(p));
    await(call, upload(call, lower_view(p, "b"), w->l, triangle_part(p)));
    to_standard_form(call, p, w->l, w->a);
    download(call, w->a, lower_view(p, "a"), triangle_part(p));
    return 0;
}

const Driver sygst_driver = {sizeof(Workspace), .carve = carve_sygst, run_sygst};
