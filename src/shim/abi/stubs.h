/* After this, including descriptions defines their exported symbols, in each precision and spelling. */
#ifndef HOIST_STUBS_H
#define HOIST_STUBS_H

#include "description/prototypes.h"
#include "intercept.h"

#define STUB(spelling, symbol, P, arguments)                                                                 \
    EXPORT void spelling(PARAMETERS(P, arguments));                                                          \
    void spelling(PARAMETERS(P, arguments))                                                                  \
    {                                                                                                        \
        static Symbol own = {.name = #spelling};                                                             \
        void *const at[] = {ADDRESSES(P, arguments)};                                                        \
        intercept(&routine_##symbol, &own, at, __builtin_return_address(0));                                 \
    }

#define STUBS_FORTRAN(symbol, ...)                                                                           \
    STUB(symbol##_, symbol, __VA_ARGS__)                                                                     \
    STUB(symbol##_64_, symbol, __VA_ARGS__)                                                                  \
    STUB(scipy_##symbol##_, symbol, __VA_ARGS__)                                                             \
    STUB(scipy_##symbol##_64_, symbol, __VA_ARGS__)
#define STUBS_OPTIONAL_FORTRAN STUBS_FORTRAN
#define STUBS_C_INTERFACE(symbol, ...)                                                                       \
    STUB(cblas_##symbol, symbol, __VA_ARGS__)                                                                \
    STUB(cblas_##symbol##64_, symbol, __VA_ARGS__)                                                           \
    STUB(scipy_cblas_##symbol, symbol, __VA_ARGS__)                                                          \
    STUB(scipy_cblas_##symbol##64_, symbol, __VA_ARGS__)

#define SIZE_BIT(P, i, name, how, kind, ...) | (uint32_t)((kind) == KIND_SIZE) << (i)

#define PRECISION(interface, symbol, P, type, hermitian, name, arguments)                                    \
    static void call_##symbol(Function function, void *const *at)                                            \
    {                                                                                                        \
        FORWARD(P, arguments, function);                                                                     \
    }                                                                                                        \
    static Tally tally_##symbol;                                                                             \
    static const Routine routine_##symbol = {#symbol,                                                        \
                                             {ROUTINE_##name, &name##_description, type, hermitian},         \
                                             0 EACH(SIZE_BIT, P, arguments),                                 \
                                             call_##symbol,                                                  \
                                             &tally_##symbol};                                               \
    STUBS_##interface(symbol, P, arguments)

#define ROUTINE(name, ...)                                                                                   \
    extern const Description name##_description;                                                             \
    EACH_PRECISION(name, __VA_ARGS__)

#endif
