/* Rules for the arguments of every routine. */
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "calls.h"
#include "support/routes.h"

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
    for (int number = 0; number < VARIANTS; number++) {
        Call call = variant(number, 1);
        call.option = (char)tolower(call.option);
        run_and_check(&call);
        release_call(&call);
    }
}

TEST(a_query_gets_the_next_lapacks_answer_and_so_does_work_1_after_a_call)
{
    for (int number = 0; number < VARIANTS; number++) {
        Call call = variant(number, 2), query = copy_call(&call), reference = copy_call(&call);
        query.lwork = reference.lwork = -1;
        run(&query);
        EXPECT(last_call_logged("route=cpu reason=query"));
        run_next_lapack(&reference);
        EXPECT(same_results(&query, &reference) && query.work.data[0] == reference.work.data[0]);
        run_and_check(&call);
        EXPECT(call.work.data[0] == reference.work.data[0]);
        release_call(&call);
        release_call(&query);
        release_call(&reference);
    }
}

/* Makes one argument invalid. False if the routine has no such argument. */
static bool spoil(Call *call, int way)
{
    int *const arguments[] = {&call->a.n, &call->a.ld, &call->lwork, &call->lwork, &call->b.n, &call->b.ld};
    const int values[] = {-1, call->a.m - 1, call->lwork - 1, -2, -1, most(call->a.m, call->a.n) - 1};

    if (way < COUNT(arguments)) {
        *arguments[way] = values[way];
        return way < 4 || call->routine == GELS;
    }
    call->option = 'C';
    return call->routine != GEQRF;
}

TEST(an_invalid_argument_reaches_the_next_lapacks_xerbla)
{
    for (int number = 0; number < VARIANTS; number++) {
        Call call = variant(number, 3), before = copy_call(&call);
        for (int way = 0; way < 7; way++) {
            Call ours = call;
            if (!spoil(&ours, way))
                continue;
            Call theirs = ours;
            rejected_argument = 0;
            run(&ours);
            EXPECT(last_call_logged("route=cpu reason=invalid"));
            EXPECT(ours.info < 0 && rejected_argument == -ours.info);
            run_next_lapack(&theirs);
            EXPECT(ours.info == theirs.info);
        }
        EXPECT(same_results(&call, &before));
        release_call(&call);
        release_call(&before);
    }
}

TEST(finite_input_of_any_scale_is_offloaded)
{
    static const double scales[] = {1e-290, 1e-160, 1e160, 1e290};

    for (int number = 0; number < VARIANTS; number++)
        for (int i = 0; i < COUNT(scales); i++) {
            Call call = variant(number, 4);
            multiply_by(call.a, scales[i]);
            run_and_check(&call);
            release_call(&call);
        }
}

TEST(input_that_overflows_ends_with_its_pivots_in_range)
{
    for (int number = 0; number < VARIANTS; number++) {
        Call call = variant(number, 5);
        multiply_by(call.a, DBL_MAX);
        run(&call);
        EXPECT(last_call_logged("route=gpu"));
        for (int k = 0; call.routine == SYTRF && k < call.a.n; k++)
            EXPECT(call.ipiv[k] != 0 && call.ipiv[k] >= -call.a.n && call.ipiv[k] <= call.a.n);
        release_call(&call);
    }
}

/* The last element is the last to be uploaded, when the first panels are factored already. */
TEST(nan_and_infinity_go_to_the_next_lapack_untouched)
{
    for (int number = 0; number < VARIANTS; number++)
        for (int place = 0; place < 3; place++) {
            Call call = variant(number, 6);
            double *const places[] = {call.a.data, at(call.a, call.a.m - 1, call.a.n - 1), call.b.data};
            /* The reference needs seconds for a sytrd with real panels. */
            if ((place < 2 || call.routine == GELS) && (call.routine != SYTRD || sizes()->small)) {
                *places[place] = place == 1 ? -INFINITY : NAN;
                Call reference = copy_call(&call);
                run(&call);
                EXPECT(last_call_logged("route=cpu reason=not-finite"));
                run_next_lapack(&reference);
                EXPECT(same_results(&call, &reference));
                release_call(&reference);
            }
            release_call(&call);
        }
}

TEST(the_same_call_gives_the_same_bits)
{
    for (int number = 0; number < VARIANTS; number++) {
        Call first = variant(number, 7), second = copy_call(&first),
             other = variant(VARIANTS - 1 - number, 8);
        run_and_check(&first);
        run(&other);
        run(&second);
        EXPECT(last_call_logged("route=gpu"));
        EXPECT(same_results(&first, &second));
        release_call(&first);
        release_call(&second);
        release_call(&other);
    }
}

static void copy_columns(Dense from, Dense to)
{
    for (int j = 0; j < from.n; j++)
        memcpy(at(to, 0, j), at(from, 0, j), sizeof(double) * (size_t)from.m);
}

/* Only the pages of the columns can be touched. */
TEST(offsets_beyond_two_to_the_31_work)
{
    enum { N = 4, PAGE = 1 << 16, LD = INT_MAX / PAGE * PAGE };
    const size_t bytes = sizeof(double) * LD * N;
    const Dense spread = {N, N, LD, mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};

    if (spread.data == MAP_FAILED) {
        skip("no room in the address space");
        return;
    }
    for (int j = 0; j < N; j++)
        mprotect(at(spread, 0, j), PAGE, PROT_READ | PROT_WRITE);
    for (Routine routine = GEQRF; routine <= SYTRF; routine++) {
        const Dense a = random_matrix(N, N, 9);
        symmetrize(a);
        Call call = new_call(routine, " NUL"[routine], a, routine == GELS), before = copy_call(&call);
        const Dense compact = call.a;
        describe_call(&call, 9);
        copy_columns(compact, call.a = spread);
        run(&call);
        EXPECT(last_call_logged("route=gpu"));
        copy_columns(spread, call.a = compact);
        expect_right(&before, &call);
        release_call(&call);
        release_call(&before);
    }
    munmap(spread.data, bytes);
}
