#include "inputs.h"

#include <math.h>
#include <stdlib.h>

#include "support/products.h"

const char *name_of_input(InputKind kind)
{
    static const char *const names[INPUT_KINDS] = {[GRCAR] = "grcar",         [COMPANION] = "companion",
                                                   [CYCLIC] = "cyclic",       [JORDAN] = "jordan",
                                                   [ZERO] = "zero",           [RANDOM] = "random",
                                                   [MARKOV] = "markov",       [DENSE_JORDAN] = "dense-jordan",
                                                   [REDUCIBLE] = "reducible", [BADLY_SCALED] = "badly-scaled",
                                                   [NEAR_OVERFLOW] = "huge",  [NEAR_UNDERFLOW] = "tiny"};
    return names[kind];
}

bool takes_any_input(Routine routine)
{
    return routine == GEHRD || routine == GEES || routine == GEEV || routine == GEEVX;
}

/* Elements are divided by up to 2^30 or 2^100, and multiplied by as much. */
static int exponent_of_row(Dense a, int i)
{
    return i * 37 % (real_precision(a.precision) == SINGLE ? 31 : 101);
}

/* Of J = I + N, whose ones are below the diagonal, between two reflectors I - 2 e e^T / n. */
static double dense_jordan(int n, int i, int j)
{
    return (i == j) + (i == j + 1) - 2.0 * ((i > 0) + (j < n - 1)) / n + 4.0 * (n - 1) / n / n;
}

static Number element(Dense a, InputKind kind, int i, int j)
{
    const bool single = real_precision(a.precision) == SINGLE;
    const Number random = get(a, i, j);

    switch (kind) {
    case GRCAR:
        return i == j + 1 ? -1 : j >= i && j <= i + 3;
    case COMPANION:
        return i == 0 ? random : i == j + 1;
    case CYCLIC:
        return i == (j + 1) % a.n;
    case JORDAN:
        return i == j || i == j + 1;
    case ZERO:
        return 0;
    case MARKOV:
        return cabs(random);
    case DENSE_JORDAN:
        return dense_jordan(a.n, i, j);
    case REDUCIBLE:
        return i > j && (j < a.n / 4 || i >= a.n - a.n / 4) ? 0 : random;
    case BADLY_SCALED:
        return random * ldexp(1, exponent_of_row(a, i) - exponent_of_row(a, j));
    case NEAR_OVERFLOW:
        return random * ((single ? 0x1p126 : 0x1p1022) / a.n);
    case NEAR_UNDERFLOW:
        return random * (single ? 0x1p-124 : 0x1p-1020);
    default:
        return random;
    }
}

static void make_columns_stochastic(Dense a)
{
    for (int j = 0; j < a.n; j++) {
        double sum = 0;
        for (int i = 0; i < a.n; i++)
            sum += creal(get(a, i, j));
        multiply_by(part(a, 0, j, a.n, 1), 1 / sum);
    }
}

static void swap_columns(Dense a, int j, int k)
{
    for (int i = 0; i < a.m; i++) {
        const Number kept = get(a, i, j);
        set(a, i, j, get(a, i, k));
        set(a, i, k, kept);
    }
}

/* A := P A P^T */
static void shuffle(Dense a)
{
    uint64_t state = 1;

    for (int j = 1; j < a.n; j++) {
        const int k = (int)((uniform(&state) + 1) / 2 * (j + 1));
        swap_columns(a, j, k);
        swap_columns(adjoint_if(true, a), j, k);
    }
}

void make_input(Dense a, InputKind kind)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.n; i++)
            set(a, i, j, element(a, kind, i, j));
    if (kind == MARKOV)
        make_columns_stochastic(a);
    if (kind == REDUCIBLE)
        shuffle(a);
}

void clear_outside_ilo_and_ihi(Call *call)
{
    const Shape s = call->shape;

    for (int j = 0; j < s.n; j++)
        for (int i = j < s.ilo - 1 ? j + 1 : most(j + 1, s.ihi); i < rows_in(call->arrays[A].read, j).end;
             i++)
            set(view(call, A), i, j, 0);
}

void make_unitary(Dense z, int first, int end, uint64_t seed)
{
    Number *const u = new_vector(z.n);

    for (int i = first; i < end; i++)
        u[i] = uniform(&seed) * (is_complex(z.precision) ? cexp(I * (double)i) : 1);
    /* Unlike a real one, it is not Hermitian. */
    const Number tau = (1 + (is_complex(z.precision) ? I : 1)) / pow(vector_norm(u, z.n), 2);

    for (int j = 0; j < z.n; j++)
        for (int i = 0; i < z.n; i++)
            set(z, i, j, (i == j) - tau * u[i] * conj(u[j]));
    free(u);
}

void scale_by_root(Call *call, double factor)
{
    multiply_by(view(call, A), sqrt(factor));
}
