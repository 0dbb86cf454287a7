/* The exported symbols: four spellings of each precision of each line of routines.def. All token pasting is
 * here. */
#include <stddef.h>

#include "intercept.h"

#define EACH_6(F) F(0), F(1), F(2), F(3), F(4), F(5)
#define EACH_7(F) EACH_6(F), F(6)
#define EACH_8(F) EACH_7(F), F(7)
#define EACH_9(F) EACH_8(F), F(8)
#define EACH_10(F) EACH_9(F), F(9)
#define EACH_11(F) EACH_10(F), F(10)
#define EACH_12(F) EACH_11(F), F(11)
#define EACH_13(F) EACH_12(F), F(12)
#define EACH_14(F) EACH_13(F), F(13)
#define EACH_15(F) EACH_14(F), F(14)
#define EACH_16(F) EACH_15(F), F(15)
#define EACH_17(F) EACH_16(F), F(16)
#define EACH_18(F) EACH_17(F), F(17)
#define EACH_19(F) EACH_18(F), F(18)
#define EACH_20(F) EACH_19(F), F(19)
#define EACH_21(F) EACH_20(F), F(20)
#define EACH_22(F) EACH_21(F), F(21)
#define EACH_23(F) EACH_22(F), F(22)
#define EACH_24(F) EACH_23(F), F(23)

#define PARAMETER(i) void *p##i
#define NAME(i) p##i
#define ELEMENT(i) arguments[i]

/* Fortran passes the length of each string after the other arguments. C callers often leave them out, so the
 * stubs never read them and the next LAPACK is told 1. */
#define LENGTH_TYPES_0
#define LENGTH_TYPES_1 , size_t
#define LENGTH_TYPES_2 , size_t, size_t
#define LENGTH_TYPES_3 , size_t, size_t, size_t
#define LENGTHS_0
#define LENGTHS_1 , 1
#define LENGTHS_2 , 1, 1
#define LENGTHS_3 , 1, 1, 1

#define STUB(spelling, routine, count, ...)                                                                  \
    EXPORT void spelling(EACH_##count(PARAMETER));                                                           \
    void spelling(EACH_##count(PARAMETER))                                                                   \
    {                                                                                                        \
        static Symbol symbol = {.name = #spelling, __VA_ARGS__};                                             \
        void *const arguments[] = {EACH_##count(NAME)};                                                      \
        intercept(&(routine), &symbol, arguments, __builtin_return_address(0));                              \
    }

#define PRECISION(name, type, hermitian, family, count, call)                                                \
    static Tally tally_##name;                                                                               \
    static const Routine routine_##name = {#name, OPERATION_##family, type, hermitian,                       \
                                           count, describe_##family,  call, &tally_##name};                  \
    STUB(name##_, routine_##name, count, .ilaver = "ilaver_")                                                \
    STUB(name##_64_, routine_##name, count, .ilaver = NULL)                                                  \
    STUB(scipy_##name##_, routine_##name, count, .ilaver = "scipy_ilaver_")                                  \
    STUB(scipy_##name##_64_, routine_##name, count, .ilaver = NULL)

#define COMPLEX_SYMMETRIC_NO(name, count)
#define COMPLEX_SYMMETRIC_YES(name, count)                                                                   \
    PRECISION(c##name, COMPLEX64, false, name, count, call_complex_##name)                                   \
    PRECISION(z##name, COMPLEX128, false, name, count, call_complex_##name)

#define CALLER(name, count, strings)                                                                         \
    _Static_assert((count) <= MOST_ARGUMENTS, "raise MOST_ARGUMENTS");                                       \
    static void name(Function function, void *const *arguments)                                              \
    {                                                                                                        \
        typedef void Prototype(EACH_##count(PARAMETER) LENGTH_TYPES_##strings);                              \
        ((Prototype *)function)(EACH_##count(ELEMENT) LENGTHS_##strings);                                    \
    }

#define ROUTINE(name, complex_name, symmetric, count, complex_count, strings)                                \
    CALLER(call_real_##name, count, strings)                                                                 \
    CALLER(call_complex_##name, complex_count, strings)                                                      \
    PRECISION(s##name, REAL32, true, name, count, call_real_##name)                                          \
    PRECISION(d##name, REAL64, true, name, count, call_real_##name)                                          \
    PRECISION(c##complex_name, COMPLEX64, true, name, complex_count, call_complex_##name)                    \
    PRECISION(z##complex_name, COMPLEX128, true, name, complex_count, call_complex_##name)                   \
    COMPLEX_SYMMETRIC_##symmetric(name, complex_count)

#include "routines.def"
