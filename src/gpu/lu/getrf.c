/* P A = L U, of any shape. getrf is gesv without a B.
 *
 * A panel is factored on the foreground stream while the background stream applies the previous one to the
 * other columns. Columns that arrive late catch up with all earlier panels at once. A row is finished once
 * its own panel has been applied, so the matrix goes back by rows. B is further columns, which leaves only
 * the solve with U. */
#include "gpu/blas/solves.h"
#include "gpu/kernels/arrivals.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"

typedef struct {
    Matrix a; /* with B after it */
    Matrix ipiv, info, messages;
    int64_t width; /* of a panel */
} Lu;

/* A row's position has 31 bits. */
static bool plan(Call *call, const Problem *p, UNUSED void *workspace)
{
    if (operand(p, "a").rows > INT32_MAX)
        refuse_for_size(call);
    return !failed(call);
}

static void carve(Call *call, const Problem *p, void *workspace)
{
    Lu *const lu = workspace;
    const Operand a = operand(p, "a"), ipiv = operand(p, "ipiv");

    lu->a = scratch(call, p->type, a.rows, a.cols + p->nrhs);
    lu->ipiv = scratch(call, ipiv.type, ipiv.rows, 1);
    lu->info = scratch(call, INT64, 1, 1);
    lu->messages = scratch(call, INT64, INTEGERS_PER_MESSAGE * lu_leaf_messages(lu->a.rows), 1);
    lu->width = lu->ipiv.rows >= TUNED(lu_wide_from) ? TUNED(lu_wide_block) : TUNED(lu_block);
}

static int64_t length_of(Range range)
{
    return range.end - range.first;
}

static Range panel_at(const Lu *lu, int64_t j)
{
    return (Range){j, min(j + lu->width, lu->ipiv.rows)};
}

static void interchange(Call *call, const Lu *lu, Range pivots, Range cols)
{
    interchange_rows_around(call, (Interchanges){lu->ipiv, pivots.first, pivots.end, false},
                            columns(lu->a, cols.first, length_of(cols)), 0, 0);
}

/* U12 = L11^-1 A12, and A22 := A22 - L21 U12 */
static void eliminate(Call *call, const Lu *lu, Range pivots, Range cols)
{
    const Matrix a = lu->a;
    const int64_t k = length_of(pivots), below = a.rows - pivots.end;
    const Matrix u = block(a, pivots.first, cols.first, k, length_of(cols));

    if (is_empty(u))
        return;
    solve_triangle(call, LEFT, UNIT_LOWER, PLAIN, block(a, pivots.first, pivots.first, k, k), u);
    gemm(call, PLAIN, PLAIN, -1, block(a, pivots.end, pivots.first, below, k), u, 1,
         block(a, pivots.end, cols.first, below, u.cols));
}

static void update(Call *call, const Lu *lu, Range pivots, Range cols)
{
    interchange(call, lu, pivots, cols);
    eliminate(call, lu, pivots, cols);
}

/* Some of a panel's columns, which are halved down to leaves. Each leaf interchanges the whole panel's rows.
 */
// NOLINTNEXTLINE(misc-no-recursion): each level halves the width
static void factor_columns(Call *call, const Lu *lu, Range panel, Range own)
{
    const Matrix a = columns(corner(lu->a, own.first, own.first), 0, length_of(own));
    const bool is_tall = a.rows > lu_register_leaf_rows(a.type);
    const int64_t leaf = min(TUNED(lu_leaf), is_tall ? LU_TALL_LEAF_COLUMNS : LU_LEAF_COLUMNS);
    const int64_t middle = own.first + round_up(a.cols / 2, leaf);

    if (a.cols <= leaf) {
        (is_tall ? lu_tall_leaf
                 : lu_register_leaf)(call, &(LuLeaf){a, own.first, lu->ipiv, lu->info, lu->messages});
        interchange_rows_around(call, (Interchanges){lu->ipiv, own.first, own.end, false},
                                columns(lu->a, panel.first, length_of(panel)), own.first - panel.first,
                                a.cols);
        return;
    }
    factor_columns(call, lu, panel, (Range){own.first, middle});
    eliminate(call, lu, (Range){own.first, middle}, (Range){middle, own.end});
    factor_columns(call, lu, panel, (Range){middle, own.end});
}

/* A's columns, and then B's. */
typedef struct {
    Arrivals a, b;
    int64_t a_columns;
} Entry;

/* The next run of columns, or all that are left, takes so many pivots. Returns how many columns are there. */
static int64_t admit(Call *call, const Lu *lu, Entry *entry, int64_t present, int64_t pivots)
{
    const bool all = pivots == lu->ipiv.rows;
    const int64_t n = entry->a_columns;
    int64_t end = receive(call, &entry->a, columns(lu->a, 0, n), all);

    if (all || present >= n)
        end += receive(call, &entry->b, corner(lu->a, 0, n), all);
    update(call, lu, (Range){0, pivots}, (Range){present, end});
    return end;
}

static void send_rows(Call *call, const Lu *lu, HostMatrix host, int64_t first, int64_t end)
{
    download(call, block(lu->a, first, 0, end - first, host.cols),
             host_block(host, first, 0, end - first, host.cols), WHOLE);
}

static void factor(Call *call, const Lu *lu, HostMatrix host, Entry *entry)
{
    Call *const background = on_stream(call, FIRST_BACKGROUND);
    const int64_t pivots = lu->ipiv.rows, least_rows = pivots / TUNED(lu_departures);
    int64_t present = admit(background, lu, entry, 0, 0), sent = 0;

    factor_columns(call, lu, panel_at(lu, 0), panel_at(lu, 0));
    for (int64_t j = 0; j < pivots; j += lu->width) {
        const Range panel = panel_at(lu, j), next = panel_at(lu, panel.end);

        if (present < next.end)
            present = admit(background, lu, entry, present, j);

        /* The next panel is brought up to date before the background may fill the card again. */
        follow(call, background);
        update(call, lu, panel, next);
        follow(background, call);
        update(background, lu, panel, (Range){next.end, present});
        interchange(background, lu, panel, (Range){0, j});
        if (length_of(next) > 0)
            factor_columns(call, lu, next, next);

        present = admit(background, lu, entry, present, panel.end);
        if (present == lu->a.cols && panel.end - sent >= least_rows && panel.end < pivots) {
            send_rows(background, lu, host, sent, panel.end);
            sent = panel.end;
        }
    }
    send_rows(background, lu, host, sent, host.rows);
    follow(call, background);
}

static void solve_with_u(Call *call, UNUSED const Problem *p, const void *factors, Matrix b, HostMatrix home)
{
    solve_and_send(call, NON_UNIT_UPPER, PLAIN, *(const Matrix *)factors, b, home);
}

static int64_t run(Call *call, const Problem *p, void *workspace)
{
    const Lu *const lu = workspace;
    const HostMatrix host = host_operand(p, "a");
    const Matrix a = columns(lu->a, 0, host.cols), b = corner(lu->a, 0, host.cols);
    Entry entry = {upload_in_runs(call, host, a, lu->width, TUNED(lu_arrivals)), .a_columns = a.cols};
    int64_t info;

    entry.b = upload_in_runs(call, host_operand(p, "b"), b, lu->width * TUNED(lu_side_arrivals), 1);
    clear(call, lu->info);
    clear(call, lu->messages);
    factor(call, lu, host, &entry);
    download(call, lu->ipiv, host_operand(p, "ipiv"), WHOLE);
    fetch(call, lu->info, &info);
    if (info == 0)
        solve_in_runs(call, p, solve_with_u, &a, b);
    return info;
}

const Driver gesv_driver = {sizeof(Lu), plan, carve, .run = run};
