/* What the caller's thread does for the nonsymmetric eigenproblem: gees's SELECT, and the condition numbers
 * that the next LAPACK finds from hoist's Schur form. An integer of the shim's has 64 bits, which on a
 * little-endian machine serves either width. */
#include <stdio.h>
#include <string.h>

#include "contract/pivots.h"
#include "routines/numbers.h"
#include "shim/host/host_scaling.h"
#include "shim/loader/widths.h"
#include "shim/loader/wrapped.h"
#include "symbols.h"

static int index_of(const Routine *routine, const char *name)
{
    int i = 0;

    while (strcmp(routine->variant.description->parameters[i].name, name) != 0)
        i++;
    return i;
}

static void *argument(const Invocation *call, const char *name)
{
    return call->arguments[index_of(call->routine, name)];
}

static int64_t get(const Invocation *call, const char *name)
{
    return integer((Arguments){call->arguments, call->next.width}, index_of(call->routine, name));
}

static void set(const Invocation *call, const char *name, int64_t i, int64_t value)
{
    set_integer((Arguments){call->arguments, call->next.width}, index_of(call->routine, name), i, value);
}

/* Another routine of the call's next library, in its precision and with its integers. */
static Function sibling(const Invocation *call, const char *routine)
{
    char name[NAME_BYTES], spelled[NAME_BYTES];

    snprintf(name, sizeof name, "%c%s", call->routine->name[0], routine);
    for (int i = 0; i < SPELLINGS; i++) {
        respell(name, i, spelled);
        void *const address = find_in_scope(as_address(call->next.function), spelled);
        if (address && measure_width(spelled, address) == call->next.library_width)
            return as_function(address);
    }
    return NULL;
}

/* By its bits, so that nothing can trap. */
static bool is_zero(HostMatrix reals, int64_t i, int64_t j)
{
    const bool is_single = reals.type == REAL32;
    uint64_t bits = 0;

    memcpy(&bits, element_at(reals, i, j), is_single ? sizeof(float) : sizeof(double));
    return (bits & (is_single ? INT32_MAX : INT64_MAX)) == 0;
}

/* WORK(1) is a result, which the next library may use as workspace. */
typedef struct {
    char bytes[2 * sizeof(double)];
} FirstOfWork;

static FirstOfWork keep_work(const Invocation *call)
{
    FirstOfWork kept;

    memcpy(kept.bytes, argument(call, "work"), (size_t)element_size(call->routine->variant.type));
    return kept;
}

static void restore_work(const Invocation *call, FirstOfWork kept)
{
    memcpy(argument(call, "work"), kept.bytes, (size_t)element_size(call->routine->variant.type));
}

/* trsen */

static int64_t count_selected(const Problem *p)
{
    const HostMatrix t = host_operand(p, "t"), select = host_operand(p, "select");
    int64_t count = 0;

    for (int64_t i = 0, order; i < p->n; i += order) {
        order = !is_complex(p->type) && i + 1 < p->n && !is_zero(t, i + 1, i) ? 2 : 1;
        count += pivot_entry(select, i) || pivot_entry(select, i + order - 1) ? order : 0;
    }
    return count;
}

static Reason check_trsen(const Invocation *call, const Problem *p)
{
    const int64_t job = option(p, "job"), m = count_selected(p), coupling = m * (p->n - m);
    const bool wants_sep = job == 'V' || job == 'B';

    if (job != 'N' && get(call, "lwork") < (wants_sep ? 2 : 1) * coupling)
        return REASON_INVALID;
    return wants_sep && !is_complex(p->type) && get(call, "liwork") < coupling ? REASON_INVALID : REASON_NONE;
}

static int64_t spare_for_trsen(const Problem *p)
{
    return option(p, "job") == 'N' ? 0 : 3 * p->n;
}

/* With the leading rows selected, the next LAPACK has nothing left to exchange. Its eigenvalues are dropped,
 * since their bits may differ. */
static void add_cluster_conditions(const Invocation *call, const Problem *p, int64_t *own)
{
    const int64_t job = option(p, "job"), m = get(call, "found");
    const int select = index_of(call->routine, "select");
    void *at[MOST_ARGUMENTS];

    if (job == 'N')
        return;
    if (get(call, "info") != 0) {
        memset(argument(call, "s"), 0, job == 'V' ? 0 : (size_t)element_size(real_type(p->type)));
        memset(argument(call, "sep"), 0, job == 'E' ? 0 : (size_t)element_size(real_type(p->type)));
        return;
    }
    memcpy((void *)at, (const void *)call->arguments,
           (size_t)call->routine->variant.description->count * sizeof *at);
    at[select] = own;
    at[index_of(call->routine, "w")] = own + p->n;
    at[index_of(call->routine, "wi")] = own + 2 * p->n;
    for (int64_t i = 0; i < m; i++)
        set_integer((Arguments){at, call->next.width}, select, i, 1);
    call_next(call->routine, &call->next, at);
}

/* gees */

static bool sorts(const Problem *p)
{
    return option(p, "sort") == 'S';
}

static Reason check_gees(const Invocation *call, const Problem *p)
{
    return sorts(p) && !sibling(call, "trsen") ? REASON_NO_LAPACK : REASON_NONE;
}

/* A complex routine's function does not notice a further argument. */
static bool is_selected(const Invocation *call, const Problem *p, int64_t i)
{
    typedef int32_t Select(const void *, const void *);

    return ((Select *)as_function(argument(call, "select")))(
               element_at(host_operand(p, "w"), i, 0),
               is_complex(p->type) ? NULL : element_at(host_operand(p, "wi"), i, 0)) != 0;
}

typedef struct {
    Invocation trsen;
    const Problem *gees;
} Sorting;

static void sort_on_cpu(const Invocation *call)
{
    const Problem *const p = ((const Sorting *)call)->gees;
    const int exponent = scale_schur_form(host_operand(p, "a"));

    call_next(call->routine, &call->next, call->arguments);
    undo_scaling(host_operand(p, "a"), exponent);
    undo_scaling(transposed(host_operand(p, "w")), exponent);
    undo_scaling(transposed(host_operand(p, "wi")), exponent);
}

/* The exchanges round the eigenvalues, so a real routine asks SELECT again. Returns INFO. */
static int64_t count_leading(const Invocation *call, const Problem *p)
{
    int64_t count = 0;
    bool is_in_order = true;

    for (int64_t i = 0, order; i < p->n; i += order) {
        order = i + 1 < p->n && !is_zero(host_operand(p, "wi"), i, 0) ? 2 : 1;
        bool selected = false;

        for (int64_t k = i; k < i + order; k++)
            selected |= is_selected(call, p, k);
        is_in_order &= !selected || count == i;
        count += selected ? order : 0;
    }
    set(call, "found", 0, count);
    return is_in_order ? 0 : p->n + 2;
}

/* Nothing is held while SELECT runs, which may leave by a jump. The reordering is a call with a route of its
 * own. */
static void sort_schur_form(const Invocation *call, const Problem *p, __attribute__((unused)) int64_t *spare)
{
    if (!sorts(p))
        return;
    for (int64_t i = 0; i < p->n; i++)
        set(call, "bwork", i, is_selected(call, p, i));

    const FirstOfWork kept = keep_work(call);
    int64_t iwork = 0, liwork = 1, info = 0;
    double unused = 0;
    void *const at[] = {"N",
                        argument(call, "jobvs"),
                        argument(call, "bwork"),
                        argument(call, "n"),
                        argument(call, "a"),
                        argument(call, "lda"),
                        argument(call, "vs"),
                        argument(call, "ldvs"),
                        argument(call, "w"),
                        argument(call, "wi"),
                        argument(call, "found"),
                        &unused,
                        &unused,
                        argument(call, "work"),
                        argument(call, "lwork"),
                        &iwork,
                        &liwork,
                        &info};
    const Next next = {sibling(call, "trsen"), call->next.width, call->next.library_width,
                       .library = call->next.library};

    route_call(&(Sorting){{trsen_routines[p->type], next, at, sort_on_cpu}, p}.trsen, true);
    restore_work(call, kept);
    set(call, "info", 0, info != 0 ? p->n + 1 : is_complex(p->type) ? 0 : count_leading(call, p));
}

/* geevx */

static bool wants_rcondv(const Problem *p)
{
    return option(p, "sense") == 'V' || option(p, "sense") == 'B';
}

static Reason check_geevx(const Invocation *call, const Problem *p)
{
    return wants_rcondv(p) && !sibling(call, "trsna") ? REASON_NO_LAPACK : REASON_NONE;
}

static int64_t spare_for_geevx(const Problem *p)
{
    return wants_rcondv(p) ? 2 * p->n : 0;
}

static void add_rcondv(const Invocation *call, const Problem *p, int64_t *iwork)
{
    typedef void Trsna(const char *job, const char *howmny, void *select, void *n, void *t, void *ldt,
                       void *vl, void *ldvl, void *vr, void *ldvr, void *s, void *sep, void *mm, void *m,
                       void *work, void *ldwork, void *other_work, void *info, size_t job_length,
                       size_t howmny_length);

    if (!wants_rcondv(p))
        return;

    const FirstOfWork kept = keep_work(call);
    const HostMatrix t = host_operand(p, "a"),
                     sep = host_vector(real_type(p->type), argument(call, "rcondv"), p->n);
    const int exponent = scale_schur_form(t);
    int64_t n = p->n, ldt = t.col_step, one = 1, unused[2] = {0}, m = 0, info = 0;

    ((Trsna *)sibling(call, "trsna"))("V", "A", unused, &n, first_element(t), &ldt, unused, &one, unused,
                                      &one, unused, first_element(sep), &n, &m, argument(call, "work"), &n,
                                      is_complex(p->type) ? argument(call, "rwork") : iwork, &info, 1, 1);
    undo_scaling(t, exponent);
    undo_scaling(transposed(sep), exponent);
    restore_work(call, kept);
}

const HostSteps host_steps[ROUTINES] = {
    [ROUTINE_trsen] = {check_trsen, add_cluster_conditions, spare_for_trsen},
    [ROUTINE_gees] = {check_gees, sort_schur_form},
    [ROUTINE_geevx] = {check_geevx, add_rcondv, spare_for_geevx}};
