/* Each operation of a call fails in turn. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "hostile.h"

/* One for each record that gives an order. */
#define EACH_FAULTY(routine)                                                                                 \
    for (Routine routine = 0; routine < ROUTINES; routine++)                                                 \
        if (record_of(routine)->fault_order && goes_the_tested_way(routine))

typedef struct {
    int offloaded, forwarded, stopped, rejected;
    int operations; /* of the fault's kind, in the last call */
} Endings;

/* Returns whether the fault has struck. */
static bool try_fault(Call call, Fault fault, int spared, Endings *seen)
{
    Call before = copy_call(&call), forwarded = copy_call(&call);
    bool has_aborted;

    describe("%s, fault %d after %d", name_of(call.shape).text, (int)fault, spared);
    if (fault == ALLOCATION_FAULT)
        end_worker(); /* so that the call has to create everything */
    inject(fault, spared);
    const char *said = run_watched(&call, &has_aborted), *line = last_log_line();
    const bool struck = has_struck();

    seen->operations = (int)(spared - PEEK(emulator->spared));
    if (has_aborted) {
        seen->stopped++;
        EXPECT(struck && !same_results(&before, &call));
        EXPECT(strstr(said, "failed after part of the result was written") && strchr(said, '\n')[1] == '\0');
    } else if (strstr(line, "route=gpu")) {
        seen->offloaded++;
        expect_right(&before, &call);
    } else {
        const bool is_rejected = strstr(line, "reason=verify-failed") != NULL;
        seen->forwarded++;
        seen->rejected += is_rejected;
        EXPECT(struck && (is_rejected ? strstr(said, "failed HOIST_VERIFY's check") != NULL : !*said));
        /* So the input was as the caller gave it. LAPACK's own calls take the same routes again. */
        run_next_lapack(&forwarded);
        take_signs(&forwarded, &call);
        EXPECT(same_results(&forwarded, &call));
    }
    inject(NO_FAULT, 0);
    release_call(&call);
    release_call(&before);
    release_call(&forwarded);
    return struck;
}

static Endings fail_some(int first, int stride, Shape shape, Fault fault)
{
    Endings seen = {0};
    for (int k = first; try_fault(new_call(shape, GUARDED, 1), fault, k, &seen); k += stride)
        continue;
    return seen;
}

static Endings fail_each(Shape shape, Fault fault)
{
    return fail_some(0, 1, shape, fault);
}

static Shape shape_of(Routine routine)
{
    const int n = record_of(routine)->fault_order;
    return sized(plain_shape(routine, DOUBLE), n + 3, n);
}

/* geqrf fails at each step, and the others too if TEST_FULL is set. */
static void expect_no_wrong_result(Fault fault)
{
    const int stride = fault == COPY_FAULT || getenv("TEST_FULL") ? 1 : 5;
    int stopped = 0;

    EACH_FAULTY(routine) {
        const Endings seen = fail_some(0, routine == GEQRF ? 1 : stride, shape_of(routine), fault);
        EXPECT(seen.forwarded > 0 && seen.offloaded == 1);
        stopped += seen.stopped;
    }
    EXPECT(stopped > 0);
}

TEST(a_failed_copy_gives_no_wrong_result)
{
    expect_no_wrong_result(COPY_FAULT);
}

TEST(a_failed_launch_gives_no_wrong_result)
{
    expect_no_wrong_result(LAUNCH_FAULT);
}

TEST(a_crash_on_the_card_gives_no_wrong_result)
{
    expect_no_wrong_result(CRASH);
}

TEST(the_workers_death_gives_no_wrong_result)
{
    POKE(emulator->signal, SIGKILL);
    expect_no_wrong_result(SIGNAL);
}

/* B's factor is known early, and the eigenvalues before the vectors. Neither may end the call's safe part. */
TEST(a_generalized_problem_is_forwarded_after_most_failures)
{
    const Endings seen = fail_each(shape_of(SYGVD), CRASH);
    EXPECT_AT_MOST(seen.stopped, seen.forwarded / 2.0);
}

/* A lack of memory is waited out, so such a call is offloaded after all. All routines begin with the same
 * streams and events, which only the first has to lose. */
TEST(a_failed_allocation_gives_no_wrong_result)
{
    enum { MOST_OWN = 32 };
    int routines = 0;

    EACH_FAULTY(routine) {
        const Shape shape = sized(shape_of(routine), 4, 3);
        const int first =
            routines++ == 0 ? 0 : fail_some(INT32_MAX, 1, shape, ALLOCATION_FAULT).operations - MOST_OWN;
        const Endings seen = fail_some(first, 1, shape, ALLOCATION_FAULT);

        EXPECT(seen.stopped == 0 && seen.forwarded > 0 && seen.offloaded > 1);
    }
}

/* These need HOIST_VERIFY=1. */

static bool has_probe(Shape s)
{
    const bool has_all_values = !takes(s, ARG_ITYPE) && (!takes(s, ARG_SELECTION) || s.range == 'A');

    if (s.routine == TREVC3)
        return s.howmny != 'B';
    return has(s.routine, PROBED) && (!has(s.routine, EIGEN) || wants_vectors(s) || has_all_values);
}

TEST(verify_passes_each_right_result_that_it_has_a_probe_for)
{
    EACH_ROUTINE(s) {
        Call call = small_case(s, 2), before = copy_call(&call);
        run(&call);
        EXPECT(last_call_logged(has_probe(s) ? "verify=passed" : "verify=unverified"));
        expect_right(&before, &call);
        release_call(&call);
        release_call(&before);
    }
}

TEST(verify_keeps_a_corrupted_result_from_the_caller)
{
    /* syevd has the probe of syevr, and takes long in its two stages. */
    EACH_FAULTY(routine)
        if (routine != SYEVD && has_probe(shape_of(routine))) {
            const Endings seen = fail_each(shape_of(routine), CORRUPTION);
            EXPECT(seen.rejected > 1 && seen.stopped == 0);
        }
}

TEST(verify_forwards_after_a_late_failure)
{
    const Endings seen = fail_each(shape_of(GEQRF), COPY_FAULT);
    EXPECT(seen.forwarded > 0 && seen.stopped == 0);
}
