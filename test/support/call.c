#include "call.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 17 };

static const struct {
    const char *real, *other, *signature;
} routines[ROUTINES] = {
    [GEQRF] = {"geqrf", "geqrf", "mnAXWwi"},
    [GELQF] = {"gelqf", "gelqf", "mnAXWwi"},
    [GELS] = {"gels", "gels", "tmnrABWwi"},
    [ORGQR] = {"orgqr", "ungqr", "mnkAXWwi"},
    [ORGLQ] = {"orglq", "unglq", "mnkAXWwi"},
    [ORGTR] = {"orgtr", "ungtr", "unAXWwi"},
    [ORMQR] = {"ormqr", "unmqr", "stmnkAXBWwi"},
    [ORMLQ] = {"ormlq", "unmlq", "stmnkAXBWwi"},
    [ORMTR] = {"ormtr", "unmtr", "sutmnAXBWwi"},
    [SYTRD] = {"sytrd", "hetrd", "unADEXWwi"},
    [LATRD] = {"latrd", "latrd", "unbAEXB"},
    [SYTRF] = {"sytrf", "hetrf", "unAPWwi"},
    [SYTF2] = {"sytf2", "hetf2", "unAPi"},
    [SYTRS] = {"sytrs", "hetrs", "unrAPBi"},
    [SYSV] = {"sysv", "hesv", "unrAPBWwi"},
    [TPQRT] = {"tpqrt", "tpqrt", "mnlbABTWi"},
    [TPLQT] = {"tplqt", "tplqt", "mnlbABTWi"},
    [TPMQRT] = {"tpmqrt", "tpmqrt", "stmnklbVTABWi"},
    [TPMLQT] = {"tpmlqt", "tpmlqt", "stmnklbVTABWi"},
};

Name name_of(Shape shape)
{
    const bool real_name = !is_complex(shape.precision) || shape.symmetric;
    Name name;
    snprintf(name.text, sizeof name.text, "%c%s", PRECISION_LETTERS[shape.precision],
             real_name ? routines[shape.routine].real : routines[shape.routine].other);
    return name;
}

const char *signature_of(Routine routine)
{
    return routines[routine].signature;
}

bool takes(Shape shape, char argument)
{
    return strchr(signature_of(shape.routine), argument) != NULL;
}

bool has_complex_symmetric_form(Routine routine)
{
    return routine >= SYTRF && routine <= SYSV;
}

bool is_lq(Routine routine)
{
    return routine == GELQF || routine == ORGLQ || routine == ORMLQ || routine == TPLQT || routine == TPMLQT;
}

Shape plain_shape(Routine routine, Precision precision)
{
    return (Shape){routine, precision, .side = 'L', .uplo = 'L', .trans = 'N'};
}

Shape sized(Shape s, int m, int n)
{
    const bool generates = s.routine == ORGQR || s.routine == ORGLQ;

    s.m = !takes(s, 'm') ? n : !generates ? m : is_lq(s.routine) ? least(m, n) : most(m, n);
    s.n = generates ? m + n - s.m : n;
    s.k = least(m, n);
    s.l = s.k / 2;
    s.nb = least(s.k, 7);
    s.nrhs = 3;
    return s;
}

bool applies_adjoint(Shape shape)
{
    return ((toupper(shape.trans) != 'N') != (toupper(shape.side) == 'R')) != is_lq(shape.routine);
}

Dense view(const Call *call, Slot slot)
{
    const Array *array = &call->arrays[slot];
    return reversed_if(array->reversed, adjoint_if(array->adjoint, array->stored));
}

size_t stored_bytes(const Array *array)
{
    return (size_t)array->ld * (size_t)array->stored.n * element_bytes(array->stored.precision);
}

size_t pivot_bytes(const Call *call)
{
    return sizeof(int) * (size_t)(takes(call->shape, 'P') ? call->shape.n + 1 : 1);
}

void copy_arrays(const Call *from, Call *to)
{
    for (Slot slot = 0; slot < SLOTS; slot++)
        if (slot != WORK)
            memcpy(to->arrays[slot].stored.data, from->arrays[slot].stored.data,
                   stored_bytes(&from->arrays[slot]));
    memcpy(to->ipiv, from->ipiv, pivot_bytes(from));
}

Call copy_call(const Call *call)
{
    Call copy = *call;
    for (Slot slot = 0; slot < SLOTS; slot++)
        copy.arrays[slot].stored.data = allocate(stored_bytes(&call->arrays[slot]), 1);
    copy.ipiv = allocate(pivot_bytes(call), 1);
    copy_arrays(call, &copy);
    memcpy(copy.arrays[WORK].stored.data, call->arrays[WORK].stored.data, stored_bytes(&call->arrays[WORK]));
    return copy;
}

void release_call(Call *call)
{
    for (Slot slot = 0; slot < SLOTS; slot++)
        free(call->arrays[slot].stored.data);
    free(call->ipiv);
}

static void list_arguments(Call *call, void **next)
{
    static const char scalars[] = "mnklbrsutwiP", arrays[] = SLOT_LETTERS;
    Shape *s = &call->shape;
    void *const places[] = {&s->m,    &s->n,    &s->k,     &s->l,        &s->nb,      &s->nrhs,
                            &s->side, &s->uplo, &s->trans, &call->lwork, &call->info, call->ipiv};

    for (const char *letter = signature_of(s->routine); *letter; letter++) {
        const char *slot = strchr(arrays, *letter);
        *next++ = slot ? call->arrays[slot - arrays].stored.data : places[strchr(scalars, *letter) - scalars];
        if (slot && slot - arrays <= T)
            *next++ = &call->arrays[slot - arrays].ld;
    }
}

/* On the platforms that CUDA has, a function does not notice further arguments. */
void run_in(void *handle, Call *call)
{
    typedef void Function(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                          void *, void *, void *, void *, void *, void *, void *);
    void *a[MOST_ARGUMENTS] = {0};
    char symbol[16];
    Function *function;

    snprintf(symbol, sizeof symbol, "%s_", name_of(call->shape).text);
    *(void **)&function = dlsym(handle, symbol);
    list_arguments(call, a);
    function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14],
             a[15], a[16]);
}

/* This reference keeps LAPACK among the program's libraries. */
void ilaver_(int *major, int *minor, int *patch);
__attribute__((used)) static void (*const lapack)(int *, int *, int *) = ilaver_;

void run(Call *call)
{
    run_in(RTLD_DEFAULT, call);
}

void use_optimal_work(Call *call)
{
    Array *work = &call->arrays[WORK];

    if (!takes(call->shape, 'w'))
        return;
    call->lwork = -1;
    run(call);
    call->lwork = work->ld = work->stored.m = most((int)creal(get(work->stored, 0, 0)), work->stored.m);
    free(work->stored.data);
    work->stored.data = allocate(stored_bytes(work), 1);
}
