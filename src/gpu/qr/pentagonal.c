/* QR of a triangle A on top of a pentagon B, and products with its Q. The LQ routines are the same for the
 * adjoints.
 *
 * A panel's reflectors touch only the panel's own rows of A, and B down to where the pentagon ends. Those
 * rows of A are copied to spare rows on top of B. That makes an ordinary panel, with none of the zeros in it.
 */
#include "gpu/blas/blas.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"
#include "operands.h"
#include "qr.h"

/* The pentagon has m rows and k columns, and its last l rows are a trapezoid. */
typedef struct {
    int64_t m, k, l;
    int64_t spare; /* rows */
    int64_t width; /* of a panel, which is no more */
} Pentagon;

static Pentagon pentagon_of(const Problem *p, int64_t m, int64_t width)
{
    return (Pentagon){m, p->k, p->l, width, width};
}

/* With graded rows, the panels are no wider than LAPACK's. */
static int64_t safe_width(Call *call, const Problem *p, Pentagon shape, Matrix b, Matrix work)
{
    return p->nb < shape.width && has_graded_rows(call, b, work) ? p->nb : shape.width;
}

static Part part_of(Pentagon shape)
{
    return band(-UNBOUNDED, shape.m - shape.l);
}

static int64_t width_at(Pentagon shape, int64_t j)
{
    return min(shape.width, shape.k - j);
}

/* The pentagon's rows in the columns before end. */
static int64_t reach(Pentagon shape, int64_t end)
{
    return min(shape.m, shape.m - shape.l + end);
}

static Matrix below_spare_rows(Pentagon shape, Matrix stacked)
{
    return corner(stacked, shape.spare, 0);
}

/* The rows of a stacked matrix that the panel at j touches. */
static Matrix touched(Pentagon shape, Matrix stacked, int64_t j)
{
    const int64_t b = width_at(shape, j);
    return rows(stacked, shape.spare - b, b + reach(shape, j + b));
}

/* The caller's blocks of T, as many as come to about a panel of ours. */
static int64_t whole_blocks(int64_t nb, int64_t k)
{
    return nb * max(min(TUNED(qr_block), k) / nb, 1);
}

/* The identity on top of V adds to the diagonal only, which merge_factors does not read. */
static void form_gram(Call *call, Pentagon shape, Matrix v, Matrix gram, const ReflectorWork *work)
{
    for (int64_t j = 0; j < shape.k; j += gram.rows) {
        const int64_t b = min(gram.rows, shape.k - j);
        const Matrix part = block(v, 0, j, reach(shape, j + b), b);
        inner_products(call, part, part, block(gram, 0, j, b, b), work);
    }
}

typedef struct {
    Pentagon shape;
    Qr qr;
    Matrix a, gram, t, merging, exponents;
    ReflectorWork gram_work;
} Factoring;

static void factor_panels(Call *call, Pentagon shape, const Factoring *w, HostMatrix a)
{
    for (int64_t j = 0; j < shape.k; j += shape.width) {
        const int64_t b = width_at(shape, j);
        const Matrix stacked = corner(touched(shape, w->qr.a, j), 0, j),
                     in_a = block(w->a, j, j, b, shape.k - j);

        copy(call, in_a, rows(stacked, 0, b));
        qr_factor_panel(call, &w->qr, stacked, rows(w->qr.tau, j, b));
        copy(call, rows(stacked, 0, b), in_a);
        download(call, block(w->a, 0, j, j + b, b), host_block(a, 0, j, j + b, b), band(-UNBOUNDED, j));
    }
}

static void carve_factoring(Call *call, const Problem *p, void *workspace)
{
    const int64_t m = by_columns(p, "b").rows, gram_width = whole_blocks(p->nb, p->k);
    const Pentagon shape = pentagon_of(p, m, qr_panel_width(m, p->k));

    *(Factoring *)workspace = (Factoring){
        shape,
        .qr = carve_qr(call, (QrShape){p->type, shape.spare + shape.m, p->k, p->k, shape.spare, p->k}),
        .a = scratch(call, p->type, p->k, p->k),
        .gram = scratch(call, p->type, gram_width, p->k),
        .t = scratch(call, p->type, p->nb, p->k),
        .merging = scratch(call, p->type, p->nb, p->k),
        .exponents = scratch(call, INT32, 2, 1),
        .gram_work = carve_reflector_work(call, p->type, gram_width, shape.m, gram_width)};
}

static int64_t factor(Call *call, const Problem *p, void *workspace)
{
    const Factoring *w = workspace;
    const HostMatrix a = by_columns(p, "a"), b = by_columns(p, "b");
    Pentagon shape = w->shape;
    const Matrix v = below_spare_rows(shape, w->qr.a);
    const Ticket pentagon = upload(call, b, v, part_of(shape));
    upload(call, a, w->a, UPPER);
    clear_padding(call, w->qr.a);
    clear(call, w->t);

    await(call, pentagon);
    shape.width = safe_width(call, p, shape, v, w->exponents);
    await_transfers(call);
    factor_panels(call, shape, w, a);
    download(call, v, b, part_of(shape));
    form_gram(call, shape, v, w->gram, &w->gram_work);
    merge_factors(call, as_row(w->qr.tau), w->gram, w->t, w->merging);
    download(call, w->t, host_operand(p, "t"), upper_blocks(p->nb));
    return 0;
}

const Driver tpqrt_driver = {sizeof(Factoring), .carve = carve_factoring, factor};

typedef struct {
    Pentagon shape;
    Matrix v, b; /* stacked */
    Matrix a, given, gram, t, merging, exponents;
    ReflectorWork work;
} Multiplying;

static void carve_multiplying(Call *call, const Problem *p, void *workspace)
{
    const HostMatrix b = from_the_left(p, "b");
    const Pentagon shape = pentagon_of(p, b.rows, whole_blocks(p->nb, p->k));
    const int64_t height = shape.spare + shape.m, n = b.cols;

    *(Multiplying *)workspace =
        (Multiplying){shape,
                      .v = carve_padded(call, p->type, height, p->k),
                      .b = carve_padded(call, p->type, height, n),
                      .a = scratch(call, p->type, p->k, n),
                      .given = scratch(call, p->type, p->nb, p->k),
                      .gram = scratch(call, p->type, shape.spare, p->k),
                      .t = scratch(call, p->type, shape.spare, p->k),
                      .merging = scratch(call, p->type, shape.spare, p->k),
                      .exponents = scratch(call, INT32, 2, 1),
                      .work = carve_reflector_work(call, p->type, shape.spare, height, max(n, shape.spare))};
}

static void apply_panel(Call *call, Pentagon shape, const Multiplying *w, Op op, Matrix t, int64_t j)
{
    const int64_t b = width_at(shape, j);
    const Matrix v = columns(touched(shape, w->v, j), j, b), c = touched(shape, w->b, j);

    set_upper_to_identity(call, rows(v, 0, b));
    copy(call, rows(w->a, j, b), rows(c, 0, b));
    apply_reflectors(call, op, v, block(t, 0, j, b, b), c, &w->work);
    copy(call, rows(c, 0, b), rows(w->a, j, b));
}

static int64_t multiply(Call *call, const Problem *p, void *workspace)
{
    const Multiplying *w = workspace;
    const bool adjoint = applies_adjoint(p);
    const HostMatrix a = from_the_left(p, "a"), b = from_the_left(p, "b"), v = by_columns(p, "v");
    Pentagon shape = w->shape;

    upload(call, host_operand(p, "t"), w->given, upper_blocks(p->nb));
    const Ticket reflectors = upload(call, v, below_spare_rows(shape, w->v), part_of(shape));
    const Ticket lower_rows = upload(call, b, below_spare_rows(shape, w->b), WHOLE);
    upload(call, a, w->a, WHOLE);
    clear(call, rows(w->v, 0, shape.spare));
    clear_padding(call, w->v);
    clear_padding(call, w->b);

    await(call, reflectors);
    if (shape.spare > p->nb) {
        form_gram(call, shape, below_spare_rows(shape, w->v), w->gram, &w->work);
        merge_factors(call, w->given, w->gram, w->t, w->merging);
    }
    await(call, lower_rows);
    shape.width = safe_width(call, p, shape, below_spare_rows(shape, w->b), w->exponents);
    await_transfers(call);

    const int64_t panels = divide_up(p->k, shape.width);
    for (int64_t i = 0; i < panels; i++) {
        const int64_t j = (adjoint ? i : panels - 1 - i) * shape.width, count = width_at(shape, j);
        apply_panel(call, shape, w, adjoint ? ADJOINT : PLAIN, shape.width > p->nb ? w->t : w->given, j);
        download(call, rows(w->a, j, count), host_block(a, j, 0, count, a.cols), WHOLE);
    }
    download(call, below_spare_rows(shape, w->b), b, WHOLE);
    return 0;
}

const Driver tpmqrt_driver = {sizeof(Multiplying), .carve = carve_multiplying, multiply};
