/* After this, including descriptions defines their exported symbols, in each precision and spelling. */
#ifndef HOIST_STUBS_H
#define HOIST_STUBS_H

#include "blas.h"
#include "description/prototypes.h"

#define STUB_BODY(own, symbol, P, arguments)                                                                 \
    {                                                                                                        \
        void *const at[] = {ADDRESSES(P, arguments)};                                                        \
        intercept(&routine_##symbol, &(own), at, __builtin_return_address(0));                               \
    }

#define STUB(spelling, symbol, P, arguments)                                                                 \
    static Symbol own_##spelling = {.name = #spelling};                                                      \
    EXPORT void spelling(PARAMETERS(P, arguments));                                                          \
    void spelling(PARAMETERS(P, arguments)) STUB_BODY(own_##spelling, symbol, P, arguments)

#define DETOUR(stub, symbol, P, arguments)                                                                   \
    static Symbol own_##stub = {.name = #symbol "_"};                                                        \
    static void stub(PARAMETERS(P, arguments)) STUB_BODY(own_##stub, symbol, P, arguments)

#define STUBS_FORTRAN(symbol, ...)                                                                           \
    STUB(symbol##_, symbol, __VA_ARGS__)                                                                     \
    STUB(symbol##_64_, symbol, __VA_ARGS__)                                                                  \
    STUB(scipy_##symbol##_, symbol, __VA_ARGS__)                                                             \
    STUB(scipy_##symbol##_64_, symbol, __VA_ARGS__)                                                          \
    DETOUR(narrow_##symbol, symbol, __VA_ARGS__)                                                             \
    DETOUR(wide_##symbol, symbol, __VA_ARGS__)

#define STUBS_IN_R(symbol, P, arguments)                                                                     \
    static Symbol own_##symbol = {#symbol "_", .is_exact = true, .sibling = "R_NaReal"};                     \
    EXPORT void interposed_##symbol##_(PARAMETERS(P, arguments));                                            \
    void interposed_##symbol##_(PARAMETERS(P, arguments)) STUB_BODY(own_##symbol, symbol, P, arguments)      \
        INTERPOSE(symbol##_);

/* A small call that has a shortcut never leaves its stub, where the compiler keeps its arguments in place. */
#define BLAS_STUB_BODY(own, symbol, P, arguments, layout, forward)                                           \
    {                                                                                                        \
        const void *const caller = __builtin_return_address(0);                                              \
        void *const at[] = {ADDRESSES(P, arguments)};                                                        \
        const Function next =                                                                                \
            is_small_product(routine_##symbol.sizes, at) ? shortcut_for(&(own), caller) : NULL;              \
        if (__builtin_expect(next != NULL, true))                                                            \
            forward;                                                                                         \
        else                                                                                                 \
            intercept_blas(&(own), layout, (void *const[]){ADDRESSES(P, arguments)}, caller);                \
    }

#define BLAS_STUBS(fortran, in_c, stand_in, symbol, P, arguments)                                            \
    static BlasSymbol own_##fortran = {NULL, false, {.name = #fortran}, &routine_##symbol, stand_in, NULL};  \
    static BlasSymbol own_##in_c = {                                                                         \
        NULL, false, {#in_c, .is_exact = true}, &routine_##symbol, &own_##fortran, call_c_##symbol};         \
    EXPORT void fortran(PARAMETERS(P, arguments)), in_c(int64_t layout, PARAMETERS(c_##P, arguments));       \
    void fortran(PARAMETERS(P, arguments))                                                                   \
        BLAS_STUB_BODY(own_##fortran, symbol, P, arguments, 0,                                               \
                       FORWARD(P, arguments, next)) void in_c(int64_t layout, PARAMETERS(c_##P, arguments))  \
            BLAS_STUB_BODY(own_##in_c, symbol, c_##P, arguments, layout,                                     \
                           FORWARD_TO_C(c_##P, arguments, next, layout))

#define BLAS_DETOUR(stub, symbol, P, arguments)                                                              \
    static BlasSymbol own_##stub = {NULL, false, {.name = #symbol "_"}, &routine_##symbol, NULL, NULL};      \
    static void stub(PARAMETERS(P, arguments))                                                               \
        BLAS_STUB_BODY(own_##stub, symbol, P, arguments, 0, FORWARD(P, arguments, next))

#define BLAS_SPELLINGS(STAND_IN, symbol, P, arguments)                                                       \
    static void call_c_##symbol(Function function, int64_t layout, void *const *at)                          \
    {                                                                                                        \
        FORWARD_TO_C(c_##P, arguments, function, layout);                                                    \
    }                                                                                                        \
    BLAS_STUBS(symbol##_, cblas_##symbol, STAND_IN(own_##P##gemm_), symbol, P, arguments)                    \
    BLAS_STUBS(symbol##_64_, cblas_##symbol##64_, STAND_IN(own_##P##gemm_64_), symbol, P, arguments)         \
    BLAS_STUBS(scipy_##symbol##_, scipy_cblas_##symbol, STAND_IN(own_scipy_##P##gemm_), symbol, P,           \
               arguments)                                                                                    \
    BLAS_STUBS(scipy_##symbol##_64_, scipy_cblas_##symbol##64_, STAND_IN(own_scipy_##P##gemm_64_), symbol,   \
               P, arguments)                                                                                 \
    BLAS_DETOUR(narrow_##symbol, symbol, P, arguments)                                                       \
    BLAS_DETOUR(wide_##symbol, symbol, P, arguments)

#define NO_STAND_IN(gemm) NULL
#define GEMM_STANDS_IN(gemm) &(gemm)
#define STUBS_FORTRAN_AND_C(...) BLAS_SPELLINGS(NO_STAND_IN, __VA_ARGS__)
#define STUBS_MADE_OF_GEMM(...) BLAS_SPELLINGS(GEMM_STANDS_IN, __VA_ARGS__)

#define SIZE_BIT(P, i, name, how, kind, ...) | (uint32_t)((kind) == KIND_SIZE) << (i)

#define PRECISION(interface, symbol, P, type, hermitian, name, arguments)                                    \
    static void call_##symbol(Function function, void *const *at)                                            \
    {                                                                                                        \
        FORWARD(P, arguments, function);                                                                     \
    }                                                                                                        \
    static const Routine routine_##symbol = {#symbol,                                                        \
                                             {ROUTINE_##name, &name##_description, type, hermitian},         \
                                             0 EACH(SIZE_BIT, P, arguments),                                 \
                                             call_##symbol};                                                 \
    STUBS_##interface(symbol, P, arguments)

#define ROUTINE(name, ...)                                                                                   \
    extern const Description name##_description;                                                             \
    EACH_PRECISION(name, __VA_ARGS__)

#endif
