/* The four routines behind one interface, so that a rule for every routine is tested on every routine. */
#ifndef HOIST_TEST_CALLS_H
#define HOIST_TEST_CALLS_H

#include "harness.h"

typedef enum { GEQRF, GELS, SYTRD, SYTRF } Routine;

/* The arguments of a call. Elements that the routine must ignore hold NaN, as do pure outputs. */
typedef struct {
    Routine routine;
    char option; /* UPLO or TRANS */
    Dense a, b;
    Dense d, e, tau;
    int *ipiv;
    Dense work;
    int lwork, info;
} Call;

/* Takes over a, which for sytrd and sytrf must be symmetric. LWORK is the documented minimum. */
Call new_call(Routine routine, char option, Dense a, int nrhs);
Call copy_call(const Call *call);
void release_call(Call *call);

/* Every routine, with every option and for gels both shapes, on a random matrix of a few panels. */
enum { VARIANTS = 10 };
Call variant(int number, uint64_t seed);

/* Through hoist. */
void run(Call *call);

/* Through the next LAPACK's own symbol. Its calls of other routines do reach hoist. */
void run_next_lapack(Call *call);

void describe_call(const Call *call, uint64_t seed);
bool is_upper(const Call *call);
bool same_results(const Call *a, const Call *b);

/* Expects a backward stable result, and that nothing else was written. */
void expect_right(const Call *before, const Call *after);

/* Runs the call, expects that it was offloaded and that it is right, and leaves its results in it. */
void run_and_check(Call *call);

/* The same for a new call, which must succeed and is then released. */
void check_case(Routine routine, char option, Dense a, int nrhs, uint64_t seed);

#endif
