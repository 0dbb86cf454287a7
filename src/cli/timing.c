/* Integers are 64 bits wide, which on a little-endian machine serves either width. */
#include "timing.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"
#include "shim/loader/objects.h"

enum { MOST_RUNS = 9, BLOCK = 64, PLACES = MOST_ARGUMENTS + MOST_OPTIONS };

static void *allocate(int64_t bytes)
{
    void *memory = calloc((size_t)bytes, 1);
    if (!memory)
        stop(EXIT_FAILURE, "out of memory");
    return memory;
}

/* Within 1 / sqrt(n) or so, which keeps a product of reflectors from overflowing. */
static void fill(void *array, Type type, int64_t count, int64_t n, uint64_t state)
{
    const double unit = 0x1p-63 / (double)(INT64_C(1) << (64 - __builtin_clzll((uint64_t)n)) / 2);

    for (int64_t i = 0; i < count * (is_complex(type) ? 2 : 1); i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        if (real_type(type) == REAL32)
            ((float *)array)[i] = (float)(unit * (double)(int64_t)state);
        else
            ((double *)array)[i] = unit * (double)(int64_t)state;
    }
}

static void set_real(void *place, Type type, double value)
{
    if (real_type(type) == REAL32)
        *(float *)place = (float)value;
    else
        *(double *)place = value;
}

/* Beside fill's numbers, this diagonal dominates. */
static void make_dominant(char *array, Type type, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        set_real(array + i * (n + 1) * element_size(type), type, 4);
}

typedef struct {
    int64_t values[MOST_ARGUMENTS], *info;
    void *at[PLACES]; /* without gaps; then come the lengths of the options */
    struct {
        char *data, *input; /* the second only if it is read */
        size_t bytes;
    } arrays[MOST_ARGUMENTS];
} TimedCall;

/* A workspace has room for blocks beyond its least length. */
static void prepare_array(TimedCall *call, int index, Type type, Extent extent, int64_t n, bool has_length)
{
    const bool is_work = !extent.intent;
    const int64_t count = max(extent.rows, 1) * max(extent.cols, 1) + (is_work ? 2 * BLOCK * (n + BLOCK) : 0);

    call->arrays[index].bytes = (size_t)(count * element_size(type));
    call->arrays[index].data = allocate(count * element_size(type));
    if (is_work && has_length)
        call->values[index + 1] = count;
    if (extent.intent & READ) {
        call->arrays[index].input = allocate(count * element_size(type));
        if (type <= COMPLEX128)
            fill(call->arrays[index].input, type, count, n, (uint64_t)index);
    }
    if (extent.intent & DOMINANT)
        make_dominant(call->arrays[index].input, type, n);
}

static void prepare_scalar(TimedCall *call, int index, Type type)
{
    call->arrays[index].data = allocate(element_size(type));
    set_real(call->arrays[index].data, type, (double)call->values[index]);
}

static void prepare(TimedCall *call, Variant routine, int64_t n)
{
    const Description *d = routine.description;
    Request request;
    int count = 0;

    sketch_measured_call(routine, n, &request, call->values);
    for (int i = 0; i < d->count; i++) {
        const Parameter *parameter = &d->parameters[i];

        if (!has_parameter(routine, i))
            continue;
        if (parameter->kind == KIND_OPERAND || parameter->kind == KIND_WORK)
            prepare_array(call, i, element_type(parameter->elements, routine.type, ILP64), request.extents[i],
                          n, parameter[1].kind == KIND_LENGTH);
        if (parameter->kind == KIND_SCALAR)
            prepare_scalar(call, i, routine.type);
        call->at[count++] = call->arrays[i].data ? (void *)call->arrays[i].data : &call->values[i];
    }
    const int info = parameter_of_kind(d, KIND_INFO);
    call->info = &call->values[info < 0 ? d->count : info]; /* BLAS has none */
    while (count < PLACES)
        call->at[count++] = (void *)1; // NOLINT(performance-no-int-to-ptr)
}

#define EIGHT(a, i)                                                                                          \
    (a)[i], (a)[(i) + 1], (a)[(i) + 2], (a)[(i) + 3], (a)[(i) + 4], (a)[(i) + 5], (a)[(i) + 6], (a)[(i) + 7]
#define EIGHT_POINTERS void *, void *, void *, void *, void *, void *, void *, void *

/* A function does not notice further arguments. */
static int64_t time_call(Function function, const TimedCall *call)
{
    typedef void Prototype(EIGHT_POINTERS, EIGHT_POINTERS, EIGHT_POINTERS, EIGHT_POINTERS);

    for (int i = 0; i < MOST_ARGUMENTS; i++)
        if (call->arrays[i].input)
            memcpy(call->arrays[i].data, call->arrays[i].input, call->arrays[i].bytes);
    *call->info = 0;

    const int64_t start = now();
    ((Prototype *)function)(EIGHT(call->at, 0), EIGHT(call->at, 8), EIGHT(call->at, 16), EIGHT(call->at, 24));
    return max((now() - start) / 1000, 1);
}

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

int64_t time_routine(void *library, Variant routine, int64_t n, int64_t enough)
{
    TimedCall call = {0};
    int64_t durations[MOST_RUNS], spent = 0;
    size_t runs = 0;
    char name[16];

    spell_variant(routine, "_", name, sizeof name);
    const Function function = as_function(dlsym(library, name));
    if (!function)
        stop(EXIT_FAILURE, "the LAPACK has no %s", name);
    prepare(&call, routine, n);

    /* The first run pays for fresh memory and sleeping threads, and stands alone only if it is long. */
    do {
        spent += durations[runs++] = time_call(function, &call);
        if ((int32_t)*call.info != 0)
            stop(EXIT_FAILURE, "%s returned INFO = %d", name, (int32_t)*call.info);
    } while (runs < MOST_RUNS && spent < (runs < 3 ? 5 : 1) * enough);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        free(call.arrays[i].data);
        free(call.arrays[i].input);
    }
    qsort(durations, runs, sizeof *durations, ascending);
    return durations[(runs - 1) / 2];
}
