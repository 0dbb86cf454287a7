/* Usage: description-tests PROFILE. What descriptions can express, from a stub to the problem and on to the
 * next library; and that a profile keeps every measurement. */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#include "routines/catalogue.h"
#include "shim/route/profile.h"

enum { ROUTINE_trsm, ROUTINE_ger };

#include "description/tables.h"

#include "blas.def"
#undef ROUTINE

#include "shim/abi/stubs.h"

#include "blas.def"
#undef PRECISION
#undef ROUTINE

#define ROUTINE EACH_PRECISION
#define PRECISION(interface, symbol, ...) IF_STATIC_##interface(+1)
enum {
    WRAPPED = 0
#include "blas.def"
};

static Function next;
static Request request;
static Verdict verdict;
static bool has_arrived;
static int failures;

void intercept(const Routine *routine, Symbol *symbol, void *const *arguments, const void *caller)
{
    (void)symbol;
    (void)caller;
    verdict = describe(routine->variant, (Arguments){arguments, LP64}, &request);
    has_arrived = false;
    routine->call(next, arguments);
}

static void expect(const char *name, bool holds)
{
    printf("%s %s\n", holds ? "PASS" : "FAIL", name);
    failures += !holds;
}

static void next_ztrsm(const char *side, const char *uplo, const char *transa, const char *diag, const int *m,
                       const int *n, const double complex *alpha, const void *a, const int *lda,
                       const void *b, const int *ldb, size_t first, size_t second, size_t third,
                       size_t fourth)
{
    has_arrived = *side == 'r' && *uplo == 'U' && *transa == 'c' && *diag == 'U' && *m == 3 && *n == 2 &&
                  creal(*alpha) == 0 && a != b && *lda == 2 && *ldb == 4 && first == 1 && second == 1 &&
                  third == 1 && fourth == 1;
}

static void test_letters_and_a_complex_scalar(void)
{
    const Problem *p = &request.problem;
    double complex alpha = 2 * I, a[4], b[8];
    int m = 3, n = 2, lda = 2, ldb = 4;

    next = (Function)next_ztrsm;
    ztrsm_("r", "U", "c", "U", &m, &n, &alpha, a, &lda, b, &ldb);
    expect("four_letters_reach_the_next_library_with_their_lengths", has_arrived);
    expect("four_letters_are_options", verdict == CALL_IS_PROBLEM && is_right(p) && is_upper(p) &&
                                           option(p, "transa") == 'C' && option(p, "diag") == 'U');

    double complex kept;
    memcpy(&kept, scalar(p, "alpha").bytes, sizeof kept);
    expect("a_complex_scalar_is_in_the_problem", kept == alpha && operand(p, "b").intent == (READ | WRITTEN));
    expect("operands_have_their_shapes", operand(p, "a").rows == 2 && operand(p, "a").part.highest == 0 &&
                                             operand(p, "b").rows == 3 && operand(p, "b").ld == 4 &&
                                             operand(p, "b").address == (uintptr_t)b);
    alpha = 0;
    ztrsm_("r", "U", "c", "U", &m, &n, &alpha, a, &lda, b, &ldb);
    expect("an_intent_may_depend_on_a_scalar", operand(p, "b").intent == WRITTEN);
}

static void next_sger(int layout, int m, int n, float alpha, const float *a, int lda)
{
    has_arrived = layout == 101 && m == 5 && n == 2 && alpha == 1.5F && a && lda == 2;
}

static void next_zger(int layout, int m, int n, const double complex *alpha, const void *a, int lda)
{
    has_arrived = layout == 102 && m == 5 && n == 2 && *alpha == 3 && a && lda == 2;
}

/* A caller with 32-bit integers leaves anything in the upper halves of their registers. */
static void test_arguments_by_value(void)
{
    const int64_t junk = INT64_C(77) << 32;
    double complex alpha = 3, a[10];

    next = (Function)next_sger;
    cblas_sger(junk + 101, junk + 5, junk + 2, 1.5F, a, junk + 2);
    expect("values_reach_the_next_library", has_arrived);
    expect("values_are_described",
           verdict == CALL_IS_PROBLEM && request.problem.m == 5 && operand(&request.problem, "a").rows == 2);
    cblas_sger(103, 5, 2, 1.5F, a, 5);
    expect("an_unknown_enumeration_is_invalid", verdict == CALL_IS_INVALID);
    cblas_sger(101, 5, 2, -0.0F, a, 2);
    expect("a_rule_may_depend_on_a_scalar", verdict == CALL_IS_EMPTY);
    next = (Function)next_zger;
    cblas_zger(102, 5, 2, &alpha, a, 2);
    expect("a_complex_scalar_comes_by_address", has_arrived && verdict == CALL_IS_INVALID);
}

static void test_profile(const char *path)
{
    static char text[64 << 10], parsed[sizeof text], printed[sizeof text];
    static Profile profile;
    FILE *file = fopen(path, "re"), *copy = fmemopen(printed, sizeof printed, "w");
    int line;

    if (!file || !copy || fread(text, 1, sizeof text - 1, file) == 0)
        exit(EXIT_FAILURE);
    fclose(file);
    const char *error = parse_profile(memcpy(parsed, text, sizeof text), &profile, &line);
    if (!error)
        print_profile(&profile, copy);
    fclose(copy);
    expect("a_profile_of_the_last_release_keeps_every_measurement", !error && strcmp(text, printed) == 0);
}

int main(int argc, char **argv)
{
    test_letters_and_a_complex_scalar();
    test_arguments_by_value();
    expect("the_static_wrapper_leaves_out_what_a_library_may_lack", WRAPPED == 0);
    test_profile(argv[argc - 1]);
    return failures > 0;
}
