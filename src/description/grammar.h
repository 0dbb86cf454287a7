/* The words of a description:
 *
 *     ROUTINE(name, precisions, algorithm, cost, (argument, ...), rule, ...)
 *
 * The arguments are in LAPACK's order. A formula may use their names, is_complex and is_hermitian. The
 * algorithm is a record in src/gpu, and the cost a function in src/routines/costs. */
#ifndef HOIST_GRAMMAR_H
#define HOIST_GRAMMAR_H

// clang-format off

/* Precisions: (the interface, which names there are, the complex name). */
#define SDCZ                  (FORTRAN, ONE_NAME, )
#define SD                    (FORTRAN, REAL_NAMES, )
/* Only in double precision, and only in R's library. */
#define OF_R                  (IN_R, DOUBLE_NAME, )
#define COMPLEX(name)         (FORTRAN, TWO_NAMES, name)
/* The real name is a complex routine too, for symmetric matrices. */
#define HERMITIAN(name)       (FORTRAN, THREE_NAMES, name)
/* It has CBLAS's names too. Those take a layout, and then the same arguments in the same order. */
#define BLAS(precisions)      (FORTRAN_AND_C, REST precisions)
/* Many libraries lack it, so gemm stands in, and the wrapper for static ones leaves it out. */
#define BLAS_OR_GEMM(precisions) (MADE_OF_GEMM, REST precisions)

/* Arguments: (name, how it is passed, kind, (the rest of its Parameter), (its Extent)). prototypes.h has the ways. */
#define PLAIN(name, how, kind, ...) (name, how, kind, (__VA_ARGS__), ())
#define ARRAY(name, elements_, intent, rows, cols, part) \
    (name, AS_ARRAY, KIND_OPERAND, (.elements = elements_), (intent, rows, cols, part))

#define SIZE(name)            PLAIN(name, AS_INTEGER, KIND_SIZE, .field = offsetof(Problem, name))
#define LETTER(name, valid)   PLAIN(name, AS_LETTER, KIND_LETTER, .letters = valid)
#define CHOICE(name)          PLAIN(name, AS_INTEGER, KIND_CHOICE, )
#define SCALAR(name, type)    PLAIN(name, AS_##type, KIND_SCALAR, .elements = type)
/* These two are read only if RANGE is I, or V. */
#define INDEX_BOUND(name)     PLAIN(name, AS_INTEGER, KIND_INDEX, .range = 'I')
#define VALUE_BOUND(name)     PLAIN(name, AS_REALS, KIND_SCALAR, .elements = REALS, .range = 'V')

#define IN(name, ...)         ARRAY(name, NUMBERS, READ, __VA_ARGS__)
#define OUT(name, ...)        ARRAY(name, NUMBERS, WRITTEN, __VA_ARGS__)
#define INOUT(name, ...)      ARRAY(name, NUMBERS, READ | WRITTEN, __VA_ARGS__)
#define VECTOR(name, type, intent, length) ARRAY(name, type, intent, length, 1, WHOLE)
#define LD(array)             PLAIN(ld##array, AS_INTEGER, KIND_LD, )
#define TRIANGLE              (uplo == 'U' ? UPPER : LOWER)

/* An input that LAPACK destroys and the GPU only reads. The function then leaves a mark in it. */
#define DESTROYED(name, ...)  DESTROYED_UNLESS(false, name, __VA_ARGS__)
#define DESTROYED_UNLESS(is_result, name, rows, cols, mark) \
    (name, AS_ARRAY, KIND_OPERAND, (.fill = mark), ((is_result) ? READ | WRITTEN : READ, rows, cols, WHOLE))
/* The same with its LD. The array may take a result that has a name of its own. */
#define OVERWRITTEN_BY(name, rows, cols, part, mark, result_, intent, result_rows, result_cols) \
    (name, AS_ARRAY, KIND_OPERAND, (.result = &(const Parameter){#result_, .kind = KIND_OPERAND}, .fill = mark), (READ, rows, cols, part)), \
    (ld##name, AS_INTEGER, KIND_LD, (), (intent, result_rows, result_cols, WHOLE))

/* With its least length. */
#define WORK(name, type, length) (name, AS_ARRAY, KIND_WORK, (.elements = type), (0, length, 1, WHOLE))
#define LENGTH(array)         PLAIN(l##array, AS_INTEGER, KIND_LENGTH, )
#define FILLED(name, length, function) \
    (name, AS_ARRAY, KIND_WORK, (.elements = INTEGERS, .fill = function), (WRITTEN, length, 1, WHOLE))
#define FOUND                 PLAIN(found, AS_ARRAY, KIND_FOUND, )
#define INFO                  PLAIN(info, AS_ARRAY, KIND_INFO, )

/* An argument that only some precisions have. */
#define REAL_ONLY(item)       APPLY_LATER(PASSED, IF_REAL, (.is_real_only = true,), UNPACK item)
#define COMPLEX_ONLY(item)    APPLY_LATER(PASSED, IF_COMPLEX, (.is_complex_only = true,), UNPACK item)
#define PASSED(how, more, name, old, kind, rest, extent) (name, how, kind, (UNPACK more UNPACK rest), extent)

/* Rules. The last two give a size or an option that is no argument. */
#define REQUIRE(condition)    (request->is_valid &= (condition))
#define EMPTY_IF(condition)   (request->is_empty |= (condition))
#define IMPLY_SIZE(name, value)   (request->problem.name = (value))
#define IMPLY_OPTION(name, value) add_option(&request->problem, #name, value)

/* What several families share. LAPACK's QR routines take T only for real numbers, and C only for complex ones. */
#define SIDE                  LETTER(side, "LR")
#define UPLO                  LETTER(uplo, "LU")
#define TRANS                 LETTER(trans, "NTC")
#define DIAG                  LETTER(diag, "NU")
/* A triangle whose diagonal is not read if it is a unit one. */
#define UNIT_TRIANGLE         (uplo == 'U' ? band(-UNBOUNDED, -(diag == 'U')) : band(diag == 'U', UNBOUNDED))
#define TRANS_FITS_TYPE       REQUIRE(trans != (is_complex ? 'T' : 'C'))
#define IN_ROWS               IMPLY_OPTION(storev, 'R')
#define ILO_AND_IHI           CHOICE(ilo), CHOICE(ihi)
#define BOUNDS_LIE_IN(order)  REQUIRE(ilo >= 1 && ilo <= max(order, 1) && ihi >= min(ilo, order) && ihi <= (order))
#define WORKSPACE(least)      WORK(work, NUMBERS, least), LENGTH(work)

/* EACH(F, P, (item, ...)) is F(P, index, the item's members) for each item. */
#define UNPACK(...) __VA_ARGS__
#define REST(first, ...) __VA_ARGS__
#define APPLY(F, ...) F(__VA_ARGS__)
#define APPLY_LATER(F, ...) F(__VA_ARGS__)
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define EACH(F, P, items) EACH_OF(F, P, UNPACK items)
#define EACH_OF(F, P, ...) JOIN(EACH_, COUNT_OF(__VA_ARGS__))(F, P, 0, __VA_ARGS__)
#define COUNT_OF(...) NUMBER_25(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define NUMBER_25(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, count, ...) count
#define EACH_1(F, P, i, item) APPLY(F, P, i, UNPACK item)
#define EACH_2(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_1(F, P, (i) + 1, __VA_ARGS__)
#define EACH_3(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_2(F, P, (i) + 1, __VA_ARGS__)
#define EACH_4(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_3(F, P, (i) + 1, __VA_ARGS__)
#define EACH_5(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_4(F, P, (i) + 1, __VA_ARGS__)
#define EACH_6(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_5(F, P, (i) + 1, __VA_ARGS__)
#define EACH_7(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_6(F, P, (i) + 1, __VA_ARGS__)
#define EACH_8(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_7(F, P, (i) + 1, __VA_ARGS__)
#define EACH_9(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_8(F, P, (i) + 1, __VA_ARGS__)
#define EACH_10(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_9(F, P, (i) + 1, __VA_ARGS__)
#define EACH_11(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_10(F, P, (i) + 1, __VA_ARGS__)
#define EACH_12(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_11(F, P, (i) + 1, __VA_ARGS__)
#define EACH_13(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_12(F, P, (i) + 1, __VA_ARGS__)
#define EACH_14(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_13(F, P, (i) + 1, __VA_ARGS__)
#define EACH_15(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_14(F, P, (i) + 1, __VA_ARGS__)
#define EACH_16(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_15(F, P, (i) + 1, __VA_ARGS__)
#define EACH_17(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_16(F, P, (i) + 1, __VA_ARGS__)
#define EACH_18(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_17(F, P, (i) + 1, __VA_ARGS__)
#define EACH_19(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_18(F, P, (i) + 1, __VA_ARGS__)
#define EACH_20(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_19(F, P, (i) + 1, __VA_ARGS__)
#define EACH_21(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_20(F, P, (i) + 1, __VA_ARGS__)
#define EACH_22(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_21(F, P, (i) + 1, __VA_ARGS__)
#define EACH_23(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_22(F, P, (i) + 1, __VA_ARGS__)
#define EACH_24(F, P, i, item, ...) APPLY(F, P, i, UNPACK item) EACH_23(F, P, (i) + 1, __VA_ARGS__)

// clang-format on

#endif
