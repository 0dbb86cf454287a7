/* getrs and getri. */
#include "getrs.h"

#include "contract/pivots.h"
#include "gpu/kernels/diagonal.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"

enum { INVERSE_BUFFERS = 2 };

typedef struct {
    Matrix a, ipiv;
} LuFactors;

typedef struct {
    LuFactors f;
    Matrix b[INVERSE_BUFFERS]; /* getrs has one */
} Workspace;

static LuFactors carve_lu_factors(Call *call, const Problem *p)
{
    const Operand a = operand(p, "a"), ipiv = operand(p, "ipiv");
    return (LuFactors){scratch(call, p->type, a.rows, a.cols), scratch(call, ipiv.type, ipiv.rows, 1)};
}

void solve_with_l_and_u(Call *call, Op op, Matrix a, Matrix b)
{
    solve_triangle(call, LEFT, op == PLAIN ? UNIT_LOWER : NON_UNIT_UPPER, op, a, b);
    solve_triangle(call, LEFT, op == PLAIN ? NON_UNIT_UPPER : UNIT_LOWER, op, a, b);
}

/* X = U^-1 L^-1 P B, or P^T op(L)^-1 op(U)^-1 B */
static void solve_with_lu_factors(Call *call, const Problem *p, const void *factors, Matrix b,
                                  HostMatrix home)
{
    const LuFactors *const f = factors;
    const Op op = op_for(p, "trans");
    const Interchanges all = {f->ipiv, 0, p->n, op != PLAIN};

    if (op == PLAIN) {
        interchange_rows_around(call, all, b, 0, 0);
        solve_triangle(call, LEFT, UNIT_LOWER, PLAIN, f->a, b);
        solve_and_send(call, NON_UNIT_UPPER, PLAIN, f->a, b, home);
    } else {
        solve_with_l_and_u(call, op, f->a, b);
        interchange_rows_around(call, all, b, 0, 0);
        download(call, b, home, WHOLE);
    }
}

/* LAPACK does not check IPIV, and a bad one must not reach a kernel. */
static bool check_pivots(Call *call, const Problem *p, UNUSED void *workspace)
{
    const HostMatrix given = host_operand(p, "ipiv");
    char *const own = mirror(call, given);

    if (!failed(call) && !are_interchanges_well_formed(host_vector(given.type, own, given.rows)))
        fail(call, MALFORMED, NULL);
    free(own);
    return !failed(call);
}

static void upload_factors(Call *call, const Problem *p, const LuFactors *f)
{
    upload(call, host_operand(p, "ipiv"), f->ipiv, WHOLE);
    upload(call, host_operand(p, "a"), f->a, WHOLE);
}

static void carve_getrs(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;

    w->f = carve_lu_factors(call, p);
    w->b[0] = scratch(call, p->type, p->n, p->nrhs);
}

static int64_t run_getrs(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;

    upload_factors(call, p, &w->f);
    upload(call, host_operand(p, "b"), w->b[0], WHOLE);
    solve_in_runs(call, p, solve_with_lu_factors, &w->f, w->b[0]);
    return 0;
}

const Driver getrs_driver = {sizeof(Workspace), check_pivots, carve_getrs, .run = run_getrs};

static void carve_getri(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;
    const int64_t height = min(TUNED(solve_columns), p->n);

    w->f = carve_lu_factors(call, p);
    for (int i = 0; i < INVERSE_BUFFERS; i++)
        w->b[i] = scratch(call, p->type, height, i * height < p->n ? p->n : 0);
}

/* Some rows of A^-1 = U^-1 L^-1 P, from i on. As in LAPACK, it is X A - I that is small. */
static void invert_rows(Call *call, const LuFactors *f, int64_t i, Matrix x)
{
    clear(call, x);
    set_upper_to_identity(call, columns(x, i, x.rows));
    solve_for_inverse(call, NON_UNIT_UPPER, corner(f->a, i, i), corner(x, 0, i));
    solve_triangle(call, RIGHT, UNIT_LOWER, PLAIN, f->a, x);
    interchange_columns(call, (Interchanges){f->ipiv, 0, x.cols, true}, x);
}

static int64_t run_getri(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    const HostMatrix a = host_operand(p, "a");
    const int64_t info = first_zero_on_diagonal(call, a), height = w->b[0].rows;
    Ticket departures[INVERSE_BUFFERS] = {NO_TICKET, NO_TICKET};

    if (info != 0)
        return info;
    upload_factors(call, p, &w->f);
    await_transfers(call);
    for (int64_t i = 0; i < p->n; i += height) {
        const int64_t turn = i / height % INVERSE_BUFFERS;
        const Matrix x = rows(w->b[turn], 0, min(height, p->n - i));

        await(call, departures[turn]);
        invert_rows(call, &w->f, i, x);
        departures[turn] = download(call, x, host_block(a, i, 0, x.rows, x.cols), WHOLE);
    }
    return 0;
}

const Driver getri_driver = {sizeof(Workspace), check_pivots, carve_getri, .run = run_getri};
