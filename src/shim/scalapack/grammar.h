/* The words of a distributed routine's line:
 *
 *     DISTRIBUTED(name, precisions, serial routine, (item, ...))
 *
 * The items are in ScaLAPACK's order. Each has the name of what it stands for in the serial routine's
 * description, which gives the checks, the shapes and the cost. */
#ifndef HOIST_SCALAPACK_GRAMMAR_H
#define HOIST_SCALAPACK_GRAMMAR_H

#include "description/prototypes.h"

// clang-format off

/* (name, how it is passed, role, the elements of a workspace) */
#define ORDER(name)         (name, AS_ARRAY, ROLE_ORDER, NUMBERS)      /* a size that the threshold applies to */
#define SAME(name)          (name, AS_ARRAY, ROLE_SAME, NUMBERS)
#define OPTION(name)        (name, AS_LETTER, ROLE_SAME, NUMBERS)
#define JOB(name)           (name, AS_LETTER, ROLE_JOB, NUMBERS)       /* its V is gesvd's S */
#define MATRIX(name)        (name, AS_FOUR, ROLE_MATRIX, NUMBERS)      /* A, IA, JA, DESCA */
#define EVERYWHERE(name)    (name, AS_ARRAY, ROLE_EVERYWHERE, NUMBERS) /* each rank has the whole vector */
#define UNUSED(name)        (name, AS_ARRAY, ROLE_UNUSED, NUMBERS)

/* These are distributed as the rows of A are, or its columns. With UPLO = U, an off-diagonal begins in the second. */
#define ROW_PIVOTS          (ipiv, AS_ARRAY, ROLE_PIVOTS, NUMBERS)
#define BY_COLUMNS(name)    (name, AS_ARRAY, ROLE_BY_COLUMNS, NUMBERS)
#define OFF_DIAGONAL(name)  (name, AS_ARRAY, ROLE_OFF_DIAGONAL, NUMBERS)

/* Each with its length. A query gives the least that is valid, but for a flexible one the best. */
#define LEAST_WORK          (work, AS_TWO, ROLE_WORK, NUMBERS)
#define FLEXIBLE_WORK       (work, AS_TWO, ROLE_FLEXIBLE_WORK, NUMBERS)
#define REAL_WORK(role)     (rwork, IF_COMPLEX_TWO, role, REALS)
#define INTEGER_WORK        (iwork, AS_TWO, ROLE_WORK, INTEGERS)

/* results.c sets these. */
#define RESULT(name, role)  (name, AS_ARRAY, role, NUMBERS)
#define M_AND_NZ            RESULT(found, ROLE_FOUND), RESULT(nz, ROLE_VECTORS_FOUND)
#define FAILURES            RESULT(ifail, ROLE_IFAIL), RESULT(iclustr, ROLE_ICLUSTR), RESULT(gap, ROLE_GAP)
#define SCALE               RESULT(scale, ROLE_SCALE)
#define GRID_INFO           RESULT(info, ROLE_INFO)

/* Further ways to pass an item, as in prototypes.h. */
#define WAYS_AS_TWO         TWO, TWO,
#define WAYS_AS_FOUR        FOUR, FOUR,
#define WAYS_IF_COMPLEX_TWO ABSENT, TWO,
#define DECLARED_TWO(name)  , void *name, void *l##name
#define DECLARED_FOUR(name) , void *name, void *i##name, void *j##name, void *desc##name
#define HIDDEN_TWO(length)
#define HIDDEN_FOUR(length)

#define GIVEN_POINTER(name) {{name}},
#define GIVEN_STRING(name)  {{name}},
#define GIVEN_TWO(name)     {{name, l##name}},
#define GIVEN_FOUR(name)    {{name, i##name, j##name, desc##name}},
#define GIVEN_ABSENT(name)  {{NULL}},
#define PASSED_POINTER(at)  , (at)[0]
#define PASSED_STRING(at)   , (at)[0]
#define PASSED_TWO(at)      , (at)[0], (at)[1]
#define PASSED_FOUR(at)     , (at)[0], (at)[1], (at)[2], (at)[3]
#define PASSED_ABSENT(at)

#define ITEM_ENTRY(P, i, name, how, role, elements) {#name, role, elements},
#define ITEM_GIVEN(P, i, name, how, ...)            JOIN(GIVEN_, WAY(P, how))(name)
#define ITEM_PASSED(P, i, name, how, ...)           JOIN(PASSED_, WAY(P, how))(given[i].at)

/* Calls a function with the items in given. */
#define FORWARD_ITEMS(P, items, function) \
    ((void (*)(PARAMETERS(P, items) EACH(HIDDEN_TYPE, P, items)))(function))( \
        LIST(EACH(ITEM_PASSED, P, items)) EACH(HIDDEN_ONE, P, items))

// clang-format on

#endif
