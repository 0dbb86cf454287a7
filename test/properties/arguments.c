/* Rules for the arguments of every routine. */
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#include "numeric/checks.h"

static int rejected_argument;

/* LAPACK's own would end the program. */
void xerbla_(const char *routine, const int *argument);
void xerbla_(const char *routine, const int *argument)
{
    (void)routine;
    rejected_argument = *argument;
}

TEST(option_letters_work_in_either_case)
{
    EACH_ROUTINE(s) {
        Call call = small_case(s, 1);
        for (Argument argument = 0; argument < ARGUMENTS; argument++) {
            char *const letter = letter_in(&call.shape, argument);
            if (letter)
                *letter = (char)tolower(*letter);
        }
        check_call(call);
    }
}

static double first_work(const Call *call)
{
    return creal(get(view(call, WORK), 0, 0));
}

static bool same_optimal_lengths(const Call *a, const Call *b)
{
    return first_work(a) == first_work(b) &&
           (!takes(a->shape, ARG_LRWORK) || get(view(a, RWORK), 0, 0) == get(view(b, RWORK), 0, 0)) &&
           (!takes(a->shape, ARG_LIWORK) ||
            memcmp(view(a, IWORK).data, view(b, IWORK).data, sizeof(int)) == 0);
}

TEST(a_query_gets_the_next_lapacks_answer_and_so_does_work_1_after_a_call)
{
    EACH_ROUTINE(s) {
        if (!takes(s, ARG_LWORK))
            continue;
        Call call = small_case(s, 2), query = copy_call(&call), reference = copy_call(&call);
        *(takes(s, ARG_LIWORK) && s.uplo == 'U'   ? &query.liwork
          : takes(s, ARG_LRWORK) && s.jobz == 'N' ? &query.lrwork
                                                  : &query.lwork) = reference.lwork = -1;
        run(&query);
        EXPECT(last_call_logged("route=cpu reason=query"));
        run_reference(&reference);
        EXPECT(same_results(&query, &reference) && same_optimal_lengths(&query, &reference));
        offload(&call);
        EXPECT(same_optimal_lengths(&call, &reference));
        release_call(&call);
        release_call(&query);
        release_call(&reference);
    }
}

/* The optimal LWORK is n nb, and no float holds this n. */
TEST(work_1_is_rounded_up_in_single_precision)
{
    if (sizes()->small) {
        skip("too slow with small blocks");
        return;
    }
    Call call = start_case(sized(plain_shape(GEQRF, SINGLE), 1, (1 << 24) + 1), 3),
         reference = copy_call(&call);
    reference.shape.n = 1;
    reference.lwork = -1;
    run_reference(&reference);
    offload(&call);
    EXPECT(first_work(&call) >= first_work(&reference) * call.shape.n);
    release_call(&call);
    release_call(&reference);
}

/* One that another routine takes, if there is any. */
static char invalid_trans(Shape s)
{
    if (has(s.routine, ANY_TRANS) || (takes(s, ARG_ALPHA) && !is_complex(s.precision)))
        return 'X';
    return is_complex(s.precision) && !s.symmetric ? 'T' : 'C';
}

/* Gives an argument a value just below the valid ones, or one above them. False if it has none to give. The
 * real gelsy checks for less workspace than it documents and needs. */
static bool spoil(Call *call, Argument argument, bool above)
{
    Shape *s = &call->shape;
    Array *a = call->arrays;
    const int beyond = most(s->m, s->n) + 1, unbounded = 0, is_pentagonal = takes(*s, ARG_L);
    const struct {
        int *place, below, above;
    } integers[ARGUMENTS] = {
        [ARG_M] = {&s->m, -1, unbounded},
        [ARG_N] = {&s->n, -1, unbounded},
        [ARG_K] = {&s->k, -1,
                   is_pentagonal || takes(*s, ARG_ALPHA) || s->routine == ORMBR ? unbounded : beyond},
        [ARG_L] = {&s->l, -1, beyond},
        [ARG_NB] = {&s->nb, 0, beyond},
        [ARG_NRHS] = {&s->nrhs, -1, unbounded},
        [ARG_ILO] = {s->routine == GEEVX ? NULL : &s->ilo, 0, beyond},
        [ARG_IHI] = {s->routine == GEEVX ? NULL : &s->ihi, s->ilo - 1, beyond},
        [ARG_MM] = {&s->mm, s->mm - 1, unbounded},
        [ARG_ITYPE] = {&s->itype, 0, 4},
        [ARG_A] = {&a[A].ld, a[A].stored.m - 1, unbounded},
        [ARG_B] = {&a[B].ld, a[B].stored.m - 1, unbounded},
        [ARG_V] = {&a[V].ld, a[V].stored.m - 1, unbounded},
        [ARG_T] = {&a[T].ld, a[T].stored.m - 1, unbounded},
        [ARG_LWORK] = {&call->lwork, s->routine == GELSY ? 1 : call->lwork - 1, -2},
        [ARG_LRWORK] = {&call->lrwork, call->lrwork - 1, unbounded},
        [ARG_LIWORK] = {&call->liwork, call->liwork - 1, unbounded},
    };
    char *const letter = letter_in(s, argument);

    if (integers[argument].place && (!above || integers[argument].above != unbounded))
        *integers[argument].place = above ? integers[argument].above : integers[argument].below;
    else if (letter && !above)
        *letter = argument == ARG_TRANS ? invalid_trans(*s) : 'X';
    else if (argument == ARG_ANORM && !above)
        s->anorm = -1;
    else if (argument == ARG_SELECTION && s->range == 'V')
        s->vu = above ? -0.0 : -1;
    else if (argument == ARG_SELECTION && s->range == 'I')
        *(above ? &s->iu : &s->il) = above ? s->n + 1 : 0;
    else
        return false;
    return true;
}

static void expect_rejected(const Call *valid, Argument argument, bool above)
{
    Call ours = *valid;

    if (!spoil(&ours, argument, above))
        return;
    Call theirs = ours;
    rejected_argument = 0;
    run(&ours);
    EXPECT(last_call_logged("route=cpu reason=invalid"));
    const int rejected = rejected_argument;
    EXPECT(rejected > 0 && (!takes(ours.shape, ARG_INFO) || rejected == -ours.info));
    if (has(ours.shape.routine, NOT_IN_REFERENCE))
        return;
    run_next_lapack(&theirs);
    EXPECT(ours.info == theirs.info && rejected == rejected_argument);
}

TEST(an_invalid_argument_reaches_the_next_lapacks_xerbla)
{
    EACH_ROUTINE(s) {
        Call call = small_case(s, 4), before = copy_call(&call);
        for (Argument argument = 0; argument < ARGUMENTS && !has(s.routine, UNCHECKED); argument++)
            for (int above = 0; above <= 1 && takes(s, argument); above++)
                expect_rejected(&call, argument, above);
        EXPECT(same_results(&call, &before));
        release_call(&call);
        release_call(&before);
    }
}

enum { PAGE = 1 << 16, HUGE_LD = INT_MAX / PAGE * PAGE };

/* Moves an array's columns far apart, to the only pages of a mapping that can be touched, or back. */
static void spread(Array *array, Array compact, bool out)
{
    const size_t size = element_bytes(compact.stored.precision),
                 bytes = size * HUGE_LD * (size_t)compact.stored.n;
    char *far = out ? mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : array->stored.data;

    EXPECT(far != MAP_FAILED);
    for (int j = 0; j < compact.stored.n; j++) {
        char *there = far + size * HUGE_LD * (size_t)j, *here = part(compact.stored, 0, j, 1, 1).data;
        mprotect(there, PAGE, PROT_READ | PROT_WRITE);
        memcpy(out ? there : here, out ? here : there, size * (size_t)compact.ld);
        if (compact.written.n == 0)
            mprotect(there, PAGE, PROT_READ);
    }
    *array = compact;
    if (out) {
        array->stored.data = far;
        array->ld = HUGE_LD;
    } else {
        munmap(far, bytes);
    }
}

TEST(offsets_beyond_two_to_the_31_work_and_inputs_may_be_read_only)
{
    EACH_ROUTINE(s) {
        Call call = start_case(sized(s, 4, 3), 5), before = copy_call(&call);
        const Call compact = call;
        for (int out = 1; out >= 0; out--) {
            for (Slot slot = A; slot <= T; slot++)
                if (compact.arrays[slot].stored.n > 0 && takes(s, argument_for(slot)))
                    spread(&call.arrays[slot], compact.arrays[slot], out);
            if (out)
                offload(&call);
        }
        expect_right(&before, &call);
        release_call(&call);
        release_call(&before);
    }
}
