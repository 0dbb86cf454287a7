#include "call.h"

#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 24 };

#define RECORD(NAME) extern const Record NAME##_record;
#include "routines/records.def"
#undef RECORD

const Record *record_of(Routine routine)
{
    static const Record *const records[] = {
#define RECORD(NAME) &NAME##_record,
#include "routines/records.def"
    };
    return records[routine];
}

Name name_of(Shape shape)
{
    const Record *record = record_of(shape.routine);
    Name name;

    snprintf(name.text, sizeof name.text, "%c%s", PRECISION_LETTERS[shape.precision],
             !is_complex(shape.precision) || shape.symmetric ? record->name : record->complex_name);
    return name;
}

bool takes(Shape shape, Argument argument)
{
    const Argument *listed = record_of(shape.routine)->arguments;

    while (*listed && *listed != argument)
        listed++;
    if (is_complex(shape.precision))
        return *listed && argument != ARG_WI &&
               !((argument == ARG_IWORK || argument == ARG_LIWORK) && has(shape.routine, REAL_IWORK));
    return *listed && argument != ARG_RWORK && argument != ARG_LRWORK;
}

char *letter_in(Shape *s, Argument argument)
{
    char *const letters[ARGUMENTS] = {
        [ARG_SIDE] = &s->side,     [ARG_UPLO] = &s->uplo,     [ARG_TRANS] = &s->trans,
        [ARG_TRANSB] = &s->transb, [ARG_DIAG] = &s->diag,     [ARG_NORM] = &s->norm,
        [ARG_JOBZ] = &s->jobz,     [ARG_RANGE] = &s->range,   [ARG_JOBU] = &s->jobu,
        [ARG_JOBVT] = &s->jobvt,   [ARG_VECT] = &s->vect,     [ARG_JOB] = &s->job,
        [ARG_COMPZ] = &s->compz,   [ARG_HOWMNY] = &s->howmny, [ARG_SORT] = &s->sort,
        [ARG_BALANC] = &s->balanc, [ARG_JOBVL] = &s->jobvl,   [ARG_JOBVR] = &s->jobvr,
        [ARG_SENSE] = &s->sense};
    return letters[argument];
}

Name options_of(Shape s)
{
    Name options = {""};
    char *next = options.text;

    for (const Argument *argument = record_of(s.routine)->arguments; *argument; argument++)
        if (letter_in(&s, *argument))
            *next++ = *letter_in(&s, *argument);
    return options;
}

Shape with_options(Shape s, const char *letters)
{
    for (const Argument *argument = record_of(s.routine)->arguments; *argument; argument++)
        if (letter_in(&s, *argument))
            *letter_in(&s, *argument) = *letters++;
    return s;
}

bool has(Routine routine, Trait trait)
{
    return record_of(routine)->traits & trait;
}

Argument argument_for(Slot slot)
{
    static const Argument arguments[SLOTS] = {
        [A] = ARG_A,           [B] = ARG_B,         [V] = ARG_V,         [T] = ARG_T,
        [D] = ARG_D,           [E] = ARG_E,         [TAU] = ARG_TAU,     [W] = ARG_W,
        [WI] = ARG_WI,         [SCALE] = ARG_SCALE, [ABNRM] = ARG_ABNRM, [RCONDE] = ARG_RCONDE,
        [RCONDV] = ARG_RCONDV, [WORK] = ARG_WORK,   [RWORK] = ARG_RWORK, [IWORK] = ARG_IWORK};
    return arguments[slot];
}

bool exists_in(Routine routine, Precision precision)
{
    return !is_complex(precision) || !has(routine, REAL_ONLY);
}

int job_for_side(Shape s, bool right)
{
    const int job = toupper(right && (takes(s, ARG_JOBVT) || !takes(s, ARG_JOBU)) ? s.jobvt : s.jobu);
    return s.routine == GESDD && job == 'O' && right == (s.m >= s.n) ? 'S' : job;
}

bool is_in_rows(Shape s)
{
    return has(s.routine, IN_ROWS) || (takes(s, ARG_VECT) && toupper(s.vect) == 'P');
}

bool wants_vectors(Shape shape)
{
    return takes(shape, ARG_JOBZ) && toupper(shape.jobz) != 'N';
}

Number alpha_of(Shape s)
{
    return !is_complex(s.precision) || (s.routine == SYRK && !s.symmetric) ? creal(s.alpha) : s.alpha;
}

Number beta_of(Shape s)
{
    const bool is_hermitian = (s.routine == SYRK || s.routine == SYR2K) && !s.symmetric;
    return !is_complex(s.precision) || is_hermitian ? creal(s.beta) : s.beta;
}

Shape plain_shape(Routine routine, Precision precision)
{
    const char *const jobs = routine < ROUTINES && record_of(routine)->jobs ? record_of(routine)->jobs : "NN";
    const Shape plain = {routine,     precision,    .side = 'L',     .uplo = 'L',      .trans = 'N',
                         .jobz = 'V', .range = 'A', .itype = 1,      .transb = 'N',    .diag = 'N',
                         .norm = 'O', .alpha = 1,   .jobu = jobs[0], .jobvt = jobs[1], .vect = 'Q'};

    return routine < ROUTINES && record_of(routine)->options
               ? with_options(plain, record_of(routine)->options)
               : plain;
}

Shape sized(Shape s, int m, int n)
{
    const bool generates = has(s.routine, FORMS_Q);

    s.m = !takes(s, ARG_M) ? n : !generates ? m : is_in_rows(s) ? least(m, n) : most(m, n);
    s.n = generates ? m + n - s.m : n;
    s.k = takes(s, ARG_VECT) ? n : least(m, n);
    /* Q or P of a wide matrix is square. */
    if (s.routine == ORGBR && m < n)
        s.m = s.n = m;
    s.l = s.k / 2;
    s.nb = least(s.k, 7);
    s.nrhs = 3;
    s.il = 1 + least(s.m, s.n) / 4;
    s.iu = least(s.m, s.n) + 1 - s.il;
    s.ilo = 1;
    s.ihi = s.side == 'R' ? s.n : s.m;
    s.vl = 0;
    s.vu = INFINITY;
    return s;
}

bool applies_adjoint(Shape shape)
{
    return ((toupper(shape.trans) != 'N') != (toupper(shape.side) == 'R')) != has(shape.routine, IN_ROWS);
}

Dense view(const Call *call, Slot slot)
{
    const Array *array = &call->arrays[slot];
    return reversed_if(array->reversed, adjoint_if(array->adjoint, array->stored));
}

Dense eigenvalues_of(const Call *call)
{
    return part(call->arrays[D].stored, 0, 0, takes(call->shape, ARG_SELECTION) ? call->found : call->shape.n,
                1);
}

Dense eigenvectors_of(const Call *call)
{
    return part(call->arrays[takes(call->shape, ARG_V) ? V : A].stored, 0, 0, call->shape.n,
                eigenvalues_of(call).m);
}

size_t stored_bytes(const Array *array)
{
    return (size_t)array->ld * (size_t)array->stored.n * element_bytes(array->stored.precision);
}

size_t pivot_bytes(const Call *call)
{
    return sizeof(int) * (size_t)((takes(call->shape, ARG_IPIV) + takes(call->shape, ARG_SELECT) +
                                   2 * takes(call->shape, ARG_IFAIL)) *
                                      call->shape.n +
                                  1);
}

void copy_arrays(const Call *from, Call *to)
{
    for (Slot slot = 0; slot < SLOTS; slot++)
        if (slot < WORK || slot > IWORK)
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
    /* Only a workspace with spare rows has anything to keep. */
    for (Slot slot = WORK; slot <= IWORK; slot++)
        if (call->arrays[slot].ld > call->arrays[slot].stored.m)
            memcpy(copy.arrays[slot].stored.data, call->arrays[slot].stored.data,
                   stored_bytes(&call->arrays[slot]));
    return copy;
}

void release_call(Call *call)
{
    for (Slot slot = 0; slot < SLOTS; slot++)
        free(call->arrays[slot].stored.data);
    free(call->ipiv);
}

/* Room for the arguments that have the routine's precision. */
enum { VL, VU, ABSTOL, ANORM, RCOND, ALPHA, BETA, SCALARS };

typedef struct {
    Number places[SCALARS];
} Scalars;

static void *scalar(Scalars *room, int which, Precision precision, Number value)
{
    set((Dense){precision, 1, 1, 1, 1, false, (char *)&room->places[which]}, 0, 0, value);
    return &room->places[which];
}

static void list_arguments(Call *call, Scalars *room, void **next)
{
    const Precision real = real_precision(call->shape.precision);
    Shape *s = &call->shape;
    void *places[ARGUMENTS] = {[ARG_IPIV] = call->ipiv,
                               [ARG_IFAIL] = call->ipiv,
                               [ARG_SELECT] = call->ipiv,
                               [ARG_BWORK] = call->arrays[IWORK].stored.data,
                               [ARG_ITYPE] = &s->itype,
                               [ARG_M] = &s->m,
                               [ARG_N] = &s->n,
                               [ARG_K] = &s->k,
                               [ARG_L] = &s->l,
                               [ARG_NB] = &s->nb,
                               [ARG_NRHS] = &s->nrhs,
                               [ARG_ILO] = &s->ilo,
                               [ARG_IHI] = &s->ihi,
                               [ARG_MM] = &s->mm,
                               [ARG_ALPHA] = scalar(room, ALPHA, s->precision, alpha_of(*s)),
                               [ARG_BETA] = scalar(room, BETA, s->precision, beta_of(*s)),
                               [ARG_ANORM] = scalar(room, ANORM, real, s->anorm),
                               [ARG_RCOND] = scalar(room, RCOND, real, s->rcond),
                               [ARG_RANK] = &call->found,
                               [ARG_TAUP] = call->arrays[T].stored.data,
                               [ARG_LWORK] = &call->lwork,
                               [ARG_LRWORK] = &call->lrwork,
                               [ARG_LIWORK] = &call->liwork,
                               [ARG_INFO] = &call->info};
    void *const lds[ARGUMENTS] = {[ARG_A] = &call->arrays[A].ld,
                                  [ARG_B] = &call->arrays[B].ld,
                                  [ARG_V] = &call->arrays[V].ld,
                                  [ARG_T] = &call->arrays[T].ld};
    void *const selection[] = {scalar(room, VL, real, s->vl),
                               scalar(room, VU, real, s->vu),
                               &s->il,
                               &s->iu,
                               scalar(room, ABSTOL, real, s->abstol),
                               &call->found};

    memcpy(&places[ARG_SELECTOR], &call->selector, sizeof call->selector);
    for (Slot slot = 0; slot < SLOTS; slot++)
        places[argument_for(slot)] = call->arrays[slot].stored.data;
    for (const Argument *argument = record_of(s->routine)->arguments; *argument; argument++) {
        for (size_t i = 0; i < sizeof selection / sizeof *selection && *argument == ARG_SELECTION; i++)
            if (selection[i] != &room->places[ABSTOL] || has(s->routine, EIGEN))
                *next++ = selection[i];
        if (*argument != ARG_SELECTION && takes(*s, *argument))
            *next++ = letter_in(s, *argument) ? letter_in(s, *argument) : places[*argument];
        if (lds[*argument])
            *next++ = lds[*argument];
    }
}

#define EIGHT(a, i)                                                                                          \
    (a)[i], (a)[(i) + 1], (a)[(i) + 2], (a)[(i) + 3], (a)[(i) + 4], (a)[(i) + 5], (a)[(i) + 6], (a)[(i) + 7]
#define EIGHT_POINTERS void *, void *, void *, void *, void *, void *, void *, void *

/* On the platforms that CUDA has, a function does not notice further arguments. */
static void call_symbol(void *handle, Shape shape, const char *suffix, void *const *a)
{
    typedef void Function(EIGHT_POINTERS, EIGHT_POINTERS, EIGHT_POINTERS);
    char symbol[16];
    Function *function;

    snprintf(symbol, sizeof symbol, "%s%s", name_of(shape).text, suffix);
    *(void **)&function = dlsym(handle, symbol);
    function(EIGHT(a, 0), EIGHT(a, 8), EIGHT(a, 16));
}

void run_in(void *handle, Call *call)
{
    void *a[MOST_ARGUMENTS] = {0};
    Scalars scalars;

    list_arguments(call, &scalars, a);
    call_symbol(handle, call->shape, "_", a);
}

/* All scalars are in the call itself, where those that are not letters are integers. */
static size_t integers_at(Call *call, const char *place)
{
    if (place == (const char *)call->ipiv)
        return pivot_bytes(call) / sizeof(int);
    if (place == call->arrays[IWORK].stored.data)
        return stored_bytes(&call->arrays[IWORK]) / sizeof(int);
    for (Argument argument = 0; argument < ARGUMENTS; argument++)
        if (place == letter_in(&call->shape, argument))
            return 0;
    return (uintptr_t)place - (uintptr_t)call < sizeof *call;
}

void run_wide(Call *call)
{
    void *narrow[MOST_ARGUMENTS] = {0}, *wide[MOST_ARGUMENTS];
    Scalars scalars;

    list_arguments(call, &scalars, narrow);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        const size_t count = integers_at(call, narrow[i]);
        wide[i] = count ? allocate(count, sizeof(int64_t)) : narrow[i];
        for (size_t k = 0; k < count; k++)
            ((int64_t *)wide[i])[k] = ((const int *)narrow[i])[k];
    }
    call_symbol(RTLD_DEFAULT, call->shape, "_64_", wide);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        for (size_t k = 0; k < integers_at(call, narrow[i]); k++) {
            const int64_t value = ((const int64_t *)wide[i])[k];
            ((int *)narrow[i])[k] = value == (int)value ? (int)value : INT_MIN;
        }
        if (wide[i] != narrow[i])
            free(wide[i]);
    }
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

    if (!takes(call->shape, ARG_LWORK))
        return;
    call->lwork = -1;
    run(call);
    call->lwork = work->ld = work->stored.m = most((int)creal(get(work->stored, 0, 0)), work->stored.m);
    free(work->stored.data);
    work->stored.data = allocate(stored_bytes(work), 1);
}
