/* The arrays of each routine: their shapes, what is read and written, and valid random contents. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"

enum { SPARE_ROWS = 3 };

static const Region nothing;

/* The sizes are the view's. */
static void lay_out(Call *call, Slot slot, bool adjoint, Region read, Region written)
{
    const int m = most(read.m, written.m), n = most(read.n, written.n);
    const Precision precision = slot == IWORK ? SINGLE
                                : slot == D || slot == E || slot == RWORK
                                    ? real_precision(call->shape.precision)
                                    : call->shape.precision;
    call->arrays[slot] =
        (Array){{precision, adjoint ? n : m, adjoint ? m : n, 1, 0, false, NULL},          0,    adjoint,
                call->shape.uplo == 'U' && slot != WORK && !is_eigen(call->shape.routine), read, written};
}

static void lay_out_in_place(Call *call, Slot slot, bool adjoint, Region region)
{
    lay_out(call, slot, adjoint, region, region);
}

/* The first count elements of a vector. */
static void lay_out_results(Call *call, Slot slot, int length, int count)
{
    lay_out(call, slot, false, whole(length, 0), whole(count, 1));
}

/* Each of these returns the least LWORK. */

static int lay_out_qr(Call *call, Shape s)
{
    const bool adjoint = s.routine == GELS ? s.m < s.n : is_lq(s.routine);
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n;

    lay_out_in_place(call, A, adjoint, whole(m, n));
    if (s.routine != GELS) {
        lay_out_results(call, TAU, least(m, n), least(m, n));
        return n;
    }
    lay_out(call, B, false, whole(s.trans == 'N' ? s.m : s.n, s.nrhs), whole(m, s.nrhs));
    return n + most(n, s.nrhs);
}

static int lay_out_orthogonal(Call *call, Shape s)
{
    const bool generates = !takes(s, 's'), tridiagonal = takes(s, 'u');
    const bool adjoint = generates ? is_lq(s.routine) : s.side == 'R';
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n, k = tridiagonal ? m - 1 : s.k;

    lay_out(call, A, is_lq(s.routine), band(m, tridiagonal ? m : k, 1 + tridiagonal, FAR),
            generates ? whole(m, n) : nothing);
    lay_out(call, TAU, false, whole(k, 1), nothing);
    if (!generates)
        lay_out_in_place(call, B, adjoint, whole(m, n));
    return generates ? n - tridiagonal : n;
}

static int lay_out_symmetric(Call *call, Shape s)
{
    const Region lower = band(s.n, s.n, 0, FAR);
    const int reduced = s.routine == LATRD ? s.nb : s.n;

    lay_out(call, A, false, lower, s.routine == SYTRS ? nothing : band(s.n, reduced, 0, FAR));
    if (s.routine == SYTRD)
        lay_out_results(call, D, s.n, s.n);
    if (takes(s, 'E')) {
        lay_out_results(call, E, s.n - 1, least(reduced, s.n - 1));
        lay_out_results(call, TAU, s.n - 1, least(reduced, s.n - 1));
    }
    if (s.routine == LATRD)
        lay_out(call, B, false, nothing, band(s.n, s.nb, 1, FAR));
    if (takes(s, 'r'))
        lay_out_in_place(call, B, false, whole(s.n, s.nrhs));
    if (s.routine == SYTRS)
        lay_out(call, FACTORED, false, lower, nothing);
    return 1;
}

typedef struct {
    int work, rwork, iwork;
} Lengths;

static Lengths least_for_stedc(Shape s)
{
    const int n = s.n, levels = (int)ceil(log2(n)), updates = s.jobz == 'V';
    const int reals =
        updates ? 1 + 3 * n + 2 * n * levels + 4 * n * n : 1 + 4 * n + (1 + is_complex(s.precision)) * n * n;

    if (n == 1 || !wants_vectors(s))
        return (Lengths){1, 1, 1};
    if (n <= 25)
        return (Lengths){is_complex(s.precision) ? 1 : 2 * n - 2, 2 * n - 2, 1};
    return (Lengths){!is_complex(s.precision) ? reals
                     : updates                ? n * n
                                              : 1,
                     reals, updates ? 6 + 6 * n + 5 * n * levels : 3 + 5 * n};
}

static Lengths least_lengths(Shape s)
{
    const int n = s.n;
    const bool has_rwork = is_complex(s.precision);

    if (s.routine == STEDC)
        return least_for_stedc(s);
    if (s.routine == SYEVR)
        return (Lengths){(has_rwork ? 2 : 26) * n, 24 * n, 10 * n};
    if (takes(s, 'x'))
        return (Lengths){n == 1 && s.routine == SYEVX ? 1 : (has_rwork ? 2 : 8) * n, 7 * n, 5 * n};
    if (!takes(s, 'z'))
        return (Lengths){(has_rwork ? 2 : 3) * n - 1, 3 * n, 1};
    if (n == 1)
        return (Lengths){1, 1, 1};
    if (!wants_vectors(s))
        return (Lengths){(has_rwork ? 1 : 2) * n + 1, n, 1};
    return (Lengths){has_rwork ? 2 * n + n * n : 1 + 6 * n + 2 * n * n, 1 + 5 * n + 2 * n * n, 3 + 5 * n};
}

/* An upper triangle is seen as its adjoint, since B = U^H U is not a reversed L L^H. */
static int lay_out_eigen(Call *call, Shape s)
{
    const Region lower = band(s.n, s.n, 0, FAR), all = whole(s.n, s.n);
    const bool upper = s.uplo == 'U', vectors = wants_vectors(s);
    const int count = takes(s, 'x') && s.range == 'I' ? s.iu - s.il + 1 : s.n;
    const Lengths least = least_lengths(s);

    call->lrwork = least.rwork;
    call->liwork = least.iwork;
    lay_out_results(call, RWORK, least.rwork, takes(s, 'R') ? least.rwork : 0);
    lay_out_results(call, IWORK, least.iwork, least.iwork);
    if (s.routine == STEDC) {
        lay_out_in_place(call, D, false, whole(s.n, 1));
        lay_out_in_place(call, E, false, whole(s.n - 1, 1));
        lay_out(call, V, false, s.jobz == 'V' ? all : nothing, vectors ? all : nothing);
        return least.work;
    }
    lay_out(call, A, upper, lower, vectors && !takes(s, 'V') ? all : lower);
    if (takes(s, 'B'))
        lay_out(call, B, upper, lower, s.routine == SYGST ? nothing : lower);
    if (takes(s, 'D'))
        lay_out_results(call, D, s.n, count);
    if (takes(s, 'V') && vectors)
        lay_out(call, V, false, nothing, whole(s.n, count));
    return least.work;
}

static int lay_out_pentagonal(Call *call, Shape s)
{
    const bool factors = !takes(s, 's'), adjoint = factors ? is_lq(s.routine) : s.side == 'R';
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n, k = factors ? n : s.k;
    const Region pentagon = band(m, k, -FAR, m - s.l), blocks = {s.nb, k, -FAR, 0, s.nb};

    lay_out_in_place(call, A, adjoint, factors ? band(k, k, -FAR, 0) : whole(k, n));
    lay_out_in_place(call, B, adjoint, factors ? pentagon : whole(m, n));
    lay_out(call, T, false, factors ? nothing : blocks, factors ? blocks : nothing);
    if (!factors)
        lay_out(call, V, is_lq(s.routine), pentagon, nothing);
    return s.nb * n;
}

static bool has_reflectors(Shape s)
{
    return s.routine >= ORGQR && s.routine <= ORMTR;
}

static void fill(Call *call, Slot slot, Storage storage, uint64_t *state)
{
    Array *array = &call->arrays[slot];

    array->ld = most(array->stored.m + (storage == GUARDED ? SPARE_ROWS : 0), 1);
    array->stored.col_step = array->ld;
    array->stored.data = allocate(stored_bytes(array), 1);
    if (storage == GUARDED)
        memset(array->stored.data, 0xff, stored_bytes(array));

    const Dense a = view(call, slot);
    const Shape s = call->shape;
    const bool is_hermitian = slot == A && s.routine >= SYTRD && s.routine <= SYGST && !s.symmetric;
    const bool is_definite = slot == B && is_eigen(s.routine);
    const double scale = slot == A && has_reflectors(s) ? 1 / sqrt(a.m) : is_definite ? 0.5 / sqrt(a.m) : 1;
    Number *x = allocate((size_t)a.m, sizeof *x);
    uint64_t seed = *state;

    for (int j = 0; j < array->read.n; j++) {
        const Rows rows = rows_in(array->read, j);
        for (int i = rows.first; i < rows.end; i++) {
            const double re = uniform(&seed);
            x[i] = is_complex(a.precision) ? complex_number(re, uniform(&seed)) * scale : re * scale;
        }
        if (is_hermitian && storage == TIGHT)
            x[j] = creal(x[j]);
        if (is_definite)
            x[j] = 2 + creal(x[j]);
        set_column(a, j, rows, x);
    }
    *state = seed;
    free(x);
}

/* I - tau v v^H is unitary where tau v^H v is on the circle of radius 1 around 1. */
static void make_reflectors(Call *call, uint64_t *state)
{
    const Dense v = view(call, A), tau = view(call, TAU);

    for (int j = 0; j < tau.m; j++) {
        const Rows rows = rows_in(call->arrays[A].read, j);
        const Dense tail = part(v, rows.first, j, rows.end - rows.first, 1);

        const double norm = norm_in(tail, whole(tail.m, 1));
        const Number direction = is_complex(v.precision) ? cexp(I * uniform(state)) : 1;
        set(tau, j, 0, j % 9 == 4 ? 0 : (1 + direction) / (1 + norm * norm));
    }
}

/* stedc's Z is unitary: a reflector, from its first column. */
static void make_unitary(Dense z)
{
    Number *v = allocate((size_t)z.m, sizeof *v);
    const double norm = norm_in(z, whole(z.m, 1));

    get_column(z, 0, (Rows){0, z.m}, v);
    for (int j = 0; j < z.n; j++)
        for (int i = 0; i < z.m; i++)
            set(z, i, j, (i == j) - 2 / (norm * norm) * v[i] * conj(v[j]));
    free(v);
}

void take_input(Call *call, Slot slot, const Call *producer, Slot from)
{
    const Region region = call->arrays[slot].read;
    Number *x = allocate((size_t)region.m, sizeof *x);

    for (int j = 0; j < region.n; j++) {
        get_column(view(producer, from), j, rows_in(region, j), x);
        set_column(view(call, slot), j, rows_in(region, j), x);
    }
    free(x);
}

static Call random_call(Shape s, Storage storage, uint64_t *state)
{
    Call call = {.shape = s, .found = -99, .info = -99};
    int (*const layout)(Call *, Shape) = s.routine <= GELS    ? lay_out_qr
                                         : s.routine <= ORMTR ? lay_out_orthogonal
                                         : s.routine <= SYSV  ? lay_out_symmetric
                                         : s.routine <= STEDC ? lay_out_eigen
                                                              : lay_out_pentagonal;

    call.lwork = most(layout(&call, s), 1);
    lay_out_results(&call, WORK, call.lwork, call.lwork);
    for (Slot slot = 0; slot < SLOTS; slot++)
        fill(&call, slot, storage, state);
    call.ipiv = allocate(pivot_bytes(&call), 1);
    return call;
}

/* These factors come from a call of LAPACK. */
static void produce_factors(Call *call, uint64_t *state)
{
    const bool solves = call->shape.routine == SYTRS;
    Shape s = call->shape;

    s.routine = solves ? SYTRF : TPQRT;
    s.m = solves ? s.n : view(call, V).m;
    s.n = solves ? s.n : s.k;
    Call producer = random_call(s, TIGHT, state);
    if (solves)
        take_input(call, FACTORED, &producer, A);
    use_optimal_work(&producer);
    run(&producer);
    take_input(call, solves ? A : V, &producer, solves ? A : B);
    take_input(call, T, &producer, T);
    memcpy(call->ipiv, producer.ipiv, pivot_bytes(call));
    release_call(&producer);
}

Call new_call(Shape shape, Storage storage, uint64_t seed)
{
    Call call = random_call(shape, storage, &seed);

    if (has_reflectors(shape))
        make_reflectors(&call, &seed);
    if (shape.routine == STEDC && shape.jobz == 'V')
        make_unitary(view(&call, V));
    if (shape.routine == SYTRS || shape.routine >= TPMQRT)
        produce_factors(&call, &seed);
    return call;
}
