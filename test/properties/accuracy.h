/* What a family's comparison of forward errors is made of. */
#ifndef HOIST_TEST_ACCURACY_H
#define HOIST_TEST_ACCURACY_H

#include "precise.h"
#include "uneven.h"

enum { QUARTERS = 4, SEEDS = 3, TIMES_WORSE = 10 };

typedef enum { NUMBERS, VECTORS, PARTS } Part;

typedef struct {
    double
        least[PARTS]; /* a rounding error, and that of a sum of n terms; no result is expected to be nearer */
    double logarithms[PARTS][QUARTERS];
    int counts[PARTS][QUARTERS];
} Errors;

/* The error of number i of n. */
void note(Errors *errors, Part which, int i, int n, long double error);

typedef struct {
    Precise numbers, vectors;
} Solution;

typedef struct {
    Solution (*solve)(const Call *before);
    void (*judge)(const Call *after, Solution exact, Errors *errors);
} Family;

typedef struct {
    Unevenness kind;
    int bandwidth; /* of a Hermitian matrix; for another, whether its rows are scaled and not its columns */
} Input;

void compare(Shape s, Input input, const Family *family);
void compare_within(double times_worse, uint64_t seeds, Shape s, Input input, const Family *family);

/* Whether a case runs. The variants take turns at the inputs, unless TEST_EVERY_INPUT is set. The period is a
 * prime. */
bool is_due(int period);

/* Against column j of the exact vectors, but for a factor of modulus 1. */
long double vector_error(Dense found, Precise exact, int j);

/* An element is measured against the smaller of the largest in its row and in its column. */
void judge_matrix(Dense found, Region region, Precise exact, Errors *errors);

#endif
