/* What the tests of all routines share. */
#ifndef HOIST_TEST_CHECKS_H
#define HOIST_TEST_CHECKS_H

#include "harness.h"
#include "support/residual.h"
#include "support/routes.h"

/* Every precision and every choice of the options but RANGE, ITYPE and the scalars, which take turns, or the
 * choices that a record lists: for the listed routines, for those with a trait, or for all. TEST_PRECISIONS,
 * such as "sz", and TEST_FAMILY, such as "qr", leave the others out. */
#define EACH_VARIANT(shape, ...)                                                                             \
    EACH_CHOSEN(shape, ((Choice){.list = (const Routine[]){__VA_ARGS__, ROUTINES}}))
#define EACH_WITH(shape, wanted) EACH_CHOSEN(shape, ((Choice){.trait = (wanted)}))
#define EACH_ROUTINE(shape) EACH_CHOSEN(shape, ((Choice){0}))
#define EACH_CHOSEN(shape, choice)                                                                           \
    for (Shape shape = first_variant(choice); (shape).routine != ROUTINES;                                   \
         (shape) = next_variant(choice, shape))

typedef struct {
    const Routine *list;
    Trait trait;
} Choice;

Shape first_variant(Choice choice);
Shape next_variant(Choice choice, Shape shape);

/* TEST_WAY is what the log has to say, such as "devices=3" or "streamed=yes". It leaves out the routines that
 * cannot. */
bool goes_the_tested_way(Routine routine);
bool went_the_tested_way(const char *line);

/* Failures then name it. */
void describe_case(Shape shape, uint64_t seed);

/* A guarded call, described so. */
Call start_case(Shape shape, uint64_t seed);

/* One that takes a few panels if the blocks are small. */
Call small_case(Shape shape, uint64_t seed);

/* Runs the call, and expects that it was offloaded. With TEST_AS_BATCH set, it runs as a batch of one if it
 * can. */
void offload(Call *call);

/* Expects a backward stable result, and that nothing else was written. */
void expect_right(const Call *before, const Call *after);

/* Both, and leaves the results in the call. */
void run_and_check(Call *call);

/* Also expects success, and releases the call. */
void check_call(Call call);
void check_case(Shape shape, uint64_t seed);

/* In a second copy of the next LAPACK, whose own calls do not reach hoist either. */
void run_reference(Call *call);

/* Through the next LAPACK's own symbol, as hoist would forward it. */
void run_next_lapack(Call *call);

/* Expects the reference's results within the bound. */
void compare_with_reference(const Call *before, const Call *after, double bound);

/* Offloads the call, compares it so, and releases it. Returns INFO. */
int expect_as_reference(Call call, double bound);

bool same_results(const Call *a, const Call *b);

/* Gives a call's vectors the signs of the other's, since hoist gives forwarded vectors its own. */
void take_signs(Call *call, const Call *other);

/* Multiplies the arrays that hold data and not reflectors or factors; of a system, the matrix only. */
void scale_input(Call *call, double factor);

/* Adds a product of rank at most that, which is Hermitian if the matrix is square, to noise times A. */
void make_low_rank(Call *call, int rank, double noise);

/* Near the end of the precision's range, with room for sums: 1e30 or 1e290. */
double extreme(Shape shape);

#endif
