/* The exported symbols: four spellings of each precision of each line of routines.def. */
#include "intercept.h"
#include "routines/prototypes.h"

#define ELEMENT(i) arguments[i]

#define STUB(spelling, routine, count)                                                                       \
    EXPORT void spelling(EACH_##count(PARAMETER));                                                           \
    void spelling(EACH_##count(PARAMETER))                                                                   \
    {                                                                                                        \
        static Symbol symbol = {.name = #spelling};                                                          \
        void *const arguments[] = {EACH_##count(NAME)};                                                      \
        intercept(&(routine), &symbol, arguments, __builtin_return_address(0));                              \
    }

#define PRECISION(name, type, hermitian, family, form, count, strings)                                       \
    static Tally tally_##name;                                                                               \
    static const Routine routine_##name = {                                                                  \
        #name,        OPERATION_##family, type, hermitian, count, describe_##family, call_##form##_##family, \
        &tally_##name};                                                                                      \
    STUB(name##_, routine_##name, count)                                                                     \
    STUB(name##_64_, routine_##name, count)                                                                  \
    STUB(scipy_##name##_, routine_##name, count)                                                             \
    STUB(scipy_##name##_64_, routine_##name, count)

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
    EACH_PRECISION(name, complex_name, symmetric, count, complex_count, strings)

#include "routines/routines.def"
