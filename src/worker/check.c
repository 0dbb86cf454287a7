#include "check.h"

#include "routines/batch/items.h"
#include "routines/catalogue.h"

/* Below these, no size or address that a driver works out can overflow. */
#define MOST_ELEMENTS (INT64_C(1) << 42)
#define MOST_SPAN (INT64_C(1) << 56)

/* Its byte may be neither 0 nor 1. */
static bool is_set(const bool *flag)
{
    return *(const unsigned char *)flag != 0;
}

static bool is_between(int64_t value, int64_t least, int64_t most)
{
    return value >= least && value <= most;
}

static Terms read_terms(const Terms *sent)
{
    return (Terms){is_set(&sent->repeatable),       is_set(&sent->waits_for_room),
                   is_set(&sent->may_poll),         (int)min(max(sent->devices, 1), MOST_DEVICES),
                   (int)max(sent->copy_threads, 1), max(sent->spare_bytes, 0)};
}

static Outcome check_problem(const Problem *sent, Problem *p)
{
    Request request;

    if (!is_between(sent->routine, 0, ROUTINES - 1) || !is_between(sent->type, REAL32, COMPLEX128))
        return MALFORMED;
    Variant routine = variant_of((RoutineNumber)sent->routine, sent->type);
    routine.hermitian = is_set(&sent->hermitian) || routine.description->variants < 6;
    if (routine.description->variants < (is_complex(routine.type) ? 4
                                         : routine.type == REAL32 ? 2
                                                                  : 1) ||
        redescribe(routine, sent, &request) != CALL_IS_PROBLEM)
        return MALFORMED;

    *p = request.problem;
    for (const Operand *a = p->operands; a < p->operands + p->operand_count; a++)
        if (times(max(a->rows, 1), max(a->cols, 1)) > MOST_ELEMENTS ||
            times(a->ld, max(a->cols - 1, 0)) > MOST_SPAN)
            return NO_MEMORY;
    return SOLVED;
}

/* What the routine does not take is zero. */
static BatchProblem read_batch_problem(const BatchProblem *sent)
{
    const BatchRoutine routine = sent->routine;
    const bool multiplies = routine == BATCH_ORMQR;

    return (BatchProblem){routine,
                          sent->type,
                          sent->integer == INT64 ? INT64 : INT32,
                          is_set(&sent->hermitian) || !is_indefinite(routine) || !is_complex(sent->type),
                          is_set(&sent->upper) && takes_uplo(routine),
                          is_set(&sent->right) && multiplies,
                          is_set(&sent->adjoint) && takes_trans(routine),
                          takes_m(routine) ? sent->m : sent->n,
                          sent->n,
                          multiplies || routine == BATCH_ORGQR ? sent->k : 0,
                          takes_nrhs(routine) ? sent->nrhs : 0,
                          multiplies ? sent->nb : 0,
                          is_set(&sent->conjugate) && is_set(&sent->adjoint) && routine == BATCH_GETRS};
}

static Outcome check_array(const Batch *batch, BatchSlot slot)
{
    const BatchArray *const a = &batch->arrays[slot];
    const bool is_optional =
        slot == BATCH_INFO || (slot == BATCH_TAU && batch->problem.routine == BATCH_GELS);

    if (a->rows == 0 || a->cols == 0)
        return SOLVED;
    if ((!a->data && !is_optional) || a->ld < (a->row_major ? a->cols : a->rows))
        return MALFORMED;
    return volume(1, a->rows, a->cols, batch->count) > MOST_ELEMENTS ||
                   times(a->ld, max(a->rows, a->cols)) > MOST_SPAN
               ? NO_MEMORY
               : SOLVED;
}

static Outcome check_batch(const Batch *sent, Batch *batch)
{
    if (!is_between(sent->problem.routine, 0, BATCH_ROUTINES - 1) ||
        !is_between(sent->problem.type, REAL32, COMPLEX128) ||
        !is_between(sent->pinned, KERNEL_AUTO, KERNELS - 1) || sent->count < 1)
        return MALFORMED;
    *batch = (Batch){read_batch_problem(&sent->problem), sent->count, .pinned = sent->pinned};

    const BatchProblem *const p = &batch->problem;
    if ((p->m | p->n | p->k | p->nrhs | p->nb) < 0)
        return MALFORMED;
    if ((p->m | p->n | p->k | p->nrhs | p->nb) > INT32_MAX)
        return NO_MEMORY;
    for (BatchSlot slot = 0; slot < BATCH_ARRAYS; slot++) {
        const BatchArray *const a = &sent->arrays[slot];
        batch->arrays[slot] =
            (BatchArray){a->data, a->stride, a->ld, is_set(&a->pointers), .row_major = is_set(&a->row_major)};
    }

    Outcome outcome = lay_out_batch(batch) ? SOLVED : MALFORMED;
    for (BatchSlot slot = 0; slot < BATCH_ARRAYS && outcome == SOLVED; slot++)
        outcome = check_array(batch, slot);
    return outcome;
}

Outcome check_task(const Task *sent, Task *task)
{
    task->is_batch = sent->is_batch != 0;
    task->terms = read_terms(&sent->terms);
    return task->is_batch ? check_batch(&sent->batch, &task->batch)
                          : check_problem(&sent->problem, &task->problem);
}
