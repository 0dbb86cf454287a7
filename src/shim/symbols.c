/* The exported symbols: four spellings of each line of routines.def. All token pasting is here. */
#include <stddef.h>

#include "intercept.h"

#define EACH_8(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#define EACH_10(F) EACH_8(F), F(8), F(9)
#define EACH_11(F) EACH_10(F), F(10)

#define PARAMETER(i) void *p##i
#define NAME(i) p##i
#define ELEMENT(i) arguments[i]

/* Fortran passes the length of each string after the other arguments. C callers often leave them out, so the
 * stubs never read them and the next LAPACK is told 1. */
#define LENGTH_TYPES_0
#define LENGTH_TYPES_1 , size_t
#define LENGTHS_0
#define LENGTHS_1 , 1

#define STUB(spelling, routine, count, ...)                                                                  \
    EXPORT void spelling(EACH_##count(PARAMETER));                                                           \
    void spelling(EACH_##count(PARAMETER))                                                                   \
    {                                                                                                        \
        static Symbol symbol = {.name = #spelling, __VA_ARGS__};                                             \
        void *const arguments[] = {EACH_##count(NAME)};                                                      \
        intercept(&(routine), &symbol, arguments, __builtin_return_address(0));                              \
    }

#define ROUTINE(name, type, handler, count, strings)                                                         \
    _Static_assert((count) <= MOST_ARGUMENTS, "raise MOST_ARGUMENTS");                                       \
    static void call_##name(Function function, void *const *arguments)                                       \
    {                                                                                                        \
        typedef void Signature(EACH_##count(PARAMETER) LENGTH_TYPES_##strings);                              \
        ((Signature *)function)(EACH_##count(ELEMENT) LENGTHS_##strings);                                    \
    }                                                                                                        \
    static Tally tally_##name;                                                                               \
    static const Routine routine_##name = {#name, type, count, handler, call_##name, &tally_##name};         \
    STUB(name##_, routine_##name, count, .ilaver = "ilaver_")                                                \
    STUB(name##_64_, routine_##name, count, .ilaver = NULL)                                                  \
    STUB(scipy_##name##_, routine_##name, count, .ilaver = "scipy_ilaver_")                                  \
    STUB(scipy_##name##_64_, routine_##name, count, .ilaver = NULL)

#include "routines.def"
