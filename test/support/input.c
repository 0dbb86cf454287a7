#include "input.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_ROWS = 3 };

void lay_out(Call *call, Slot slot, bool adjoint, Region read, Region written)
{
    const int m = most(read.m, written.m), n = most(read.n, written.n);
    const Precision precision = slot == IWORK ? SINGLE
                                : slot == D || slot == E || (slot >= WI && slot <= RCONDV) || slot == RWORK
                                    ? real_precision(call->shape.precision)
                                    : call->shape.precision;
    call->arrays[slot] =
        (Array){{precision, adjoint ? n : m, adjoint ? m : n, 1, 0, false, NULL},
                0,
                adjoint,
                call->shape.uplo == 'U' && slot != WORK && !has(call->shape.routine, UPPER_IS_ADJOINT) &&
                    !has(call->shape.routine, AS_STORED),
                read,
                written};
}

void lay_out_in_place(Call *call, Slot slot, bool adjoint, Region region)
{
    lay_out(call, slot, adjoint, region, region);
}

void lay_out_results(Call *call, Slot slot, int length, int count)
{
    lay_out(call, slot, false, whole(length, 0), whole(count, 1));
}

static void fill(Call *call, Slot slot, Storage storage, uint64_t *state)
{
    Array *array = &call->arrays[slot];
    const int spare_rows = storage == RAGGED    ? (int)((uniform(state) + 1) * SPARE_ROWS)
                           : storage == GUARDED ? SPARE_ROWS
                                                : 0;

    array->ld = most(array->stored.m + spare_rows, 1);
    array->stored.col_step = array->ld;
    array->stored.data = allocate(stored_bytes(array), 1);
    if (storage != TIGHT)
        memset(array->stored.data, 0xff, stored_bytes(array));

    const Dense a = view(call, slot);
    const Shape s = call->shape;
    const bool is_hermitian = slot == A && has(s.routine, HERMITIAN_A) && !s.symmetric;
    const bool is_definite =
        (slot == A && has(s.routine, DEFINITE_A)) || (slot == B && has(s.routine, DEFINITE_B));
    const double scale = slot == A && has(s.routine, GIVEN_REFLECTORS) ? 1 / sqrt(a.m)
                         : is_definite                                 ? 0.5 / sqrt(a.m)
                                                                       : 1;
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

    call.lwork = most(record_of(s.routine)->lay_out(&call, s), 1);
    lay_out_results(&call, WORK, call.lwork, call.lwork);
    for (Slot slot = 0; slot < SLOTS; slot++)
        fill(&call, slot, storage, state);
    call.ipiv = allocate(pivot_bytes(&call), 1);
    return call;
}

static Call run_producer(Call producer)
{
    use_optimal_work(&producer);
    run(&producer);
    return producer;
}

Call produce_factors(Call *call, Shape shape, uint64_t *state)
{
    const Call producer = random_call(shape, TIGHT, state);

    take_input(call, FACTORED, &producer, A);
    return run_producer(producer);
}

static void adopt_factors(Call *call, Call producer)
{
    take_input(call, A, &producer, A);
    if (takes(call->shape, ARG_IPIV))
        memcpy(call->ipiv, producer.ipiv, pivot_bytes(call));
    release_call(&producer);
}

void take_factors_of(Routine factorization, Call *call, uint64_t *state)
{
    Shape s = call->shape;

    s.routine = factorization;
    adopt_factors(call, produce_factors(call, s, state));
}

void factor_again(Routine factorization, Call *call)
{
    Shape s = call->shape;
    uint64_t state = 0;

    s.routine = factorization;
    Call producer = random_call(s, TIGHT, &state);
    take_input(&producer, A, call, FACTORED);
    adopt_factors(call, run_producer(producer));
}

Region triangle_of(Shape s, int n)
{
    const int gap = takes(s, ARG_DIAG) && toupper(s.diag) == 'U';
    return toupper(s.uplo) == 'U' ? band(n, n, -FAR, -gap) : band(n, n, gap, FAR);
}

void turn_diagonal(Call *call, uint64_t *state)
{
    const Dense a = view(call, A);

    for (int i = 0; i < call->arrays[A].read.n && call->shape.diag == 'N'; i++) {
        const double angle = 3 * uniform(state);
        set(a, i, i, get(a, i, i) * (is_complex(a.precision) ? cexp(I * angle) : copysign(1, angle)));
    }
}

Call new_call(Shape shape, Storage storage, uint64_t seed)
{
    Call call = random_call(shape, storage, &seed);

    if (record_of(shape.routine)->prepare)
        record_of(shape.routine)->prepare(&call, &seed);
    return call;
}
