/* C prototypes from the descriptions, for the shim's symbols and the static wrapper's. P is a precision's
 * letter, or symmetric for c and z in a complex symmetric routine. With c_ before it, it stands for CBLAS. */
#ifndef HOIST_PROTOTYPES_H
#define HOIST_PROTOTYPES_H

#include <stddef.h>
#include <stdint.h>

#include "grammar.h"

// clang-format off

/* For each way to pass an argument: its declaration, its address, and its value from that. Each follows a comma. */
#define DECLARED_POINTER(name) , void *name
#define DECLARED_STRING(name)  , void *name
#define DECLARED_INTEGER(name) , int64_t name
#define DECLARED_FLOAT(name)   , float name
#define DECLARED_DOUBLE(name)  , double name
#define DECLARED_ABSENT(name)
#define ADDRESS_POINTER(name)  , name
#define ADDRESS_STRING(name)   , name
#define ADDRESS_INTEGER(name)  , &(int64_t){name}
#define ADDRESS_FLOAT(name)    , &(float){name}
#define ADDRESS_DOUBLE(name)   , &(double){name}
#define ADDRESS_ABSENT(name)   , NULL
#define ACTUAL_POINTER(at)     , at
#define ACTUAL_STRING(at)      , at
#define ACTUAL_INTEGER(at)     , *(int64_t *)at
#define ACTUAL_FLOAT(at)       , *(float *)at
#define ACTUAL_DOUBLE(at)      , *(double *)at
#define ACTUAL_ABSENT(at)

/* Fortran passes the length of each string after the other arguments. C callers often leave them out, so the stubs
 * never read them and the next LAPACK is told 1. */
#define HIDDEN_POINTER(length)
#define HIDDEN_STRING(length)  , length
#define HIDDEN_INTEGER(length)
#define HIDDEN_FLOAT(length)
#define HIDDEN_DOUBLE(length)
#define HIDDEN_ABSENT(length)

/* An integer by value fills a register in either width.
 *                                 Fortran:          CBLAS:
 *                                 real     complex  s        d        c        z        symmetric */
#define WAYS_AS_ARRAY              POINTER, POINTER, POINTER, POINTER, POINTER, POINTER, POINTER
#define WAYS_AS_INTEGER            POINTER, POINTER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER
#define WAYS_AS_LETTER             STRING,  STRING,  INTEGER, INTEGER, INTEGER, INTEGER, INTEGER
#define WAYS_AS_NUMBERS            POINTER, POINTER, FLOAT,   DOUBLE,  POINTER, POINTER, POINTER
#define WAYS_AS_REALS              POINTER, POINTER, FLOAT,   DOUBLE,  FLOAT,   DOUBLE,  ABSENT
#define WAYS_AS_REALS_IF_HERMITIAN POINTER, POINTER, FLOAT,   DOUBLE,  FLOAT,   DOUBLE,  POINTER
#define WAYS_IF_REAL               POINTER, ABSENT,  POINTER, POINTER, ABSENT,  ABSENT,  ABSENT
#define WAYS_IF_COMPLEX            ABSENT,  POINTER, ABSENT,  ABSENT,  POINTER, POINTER, POINTER

#define COLUMN_s(real, ...)                                      real
#define COLUMN_d                                                 COLUMN_s
#define COLUMN_c(real, complex, ...)                             complex
#define COLUMN_z                                                 COLUMN_c
#define COLUMN_symmetric                                         COLUMN_c
#define COLUMN_c_s(real, complex, s, ...)                        s
#define COLUMN_c_d(real, complex, s, d, ...)                     d
#define COLUMN_c_c(real, complex, s, d, c, ...)                  c
#define COLUMN_c_z(real, complex, s, d, c, z, ...)               z
#define COLUMN_c_symmetric(real, complex, s, d, c, z, symmetric) symmetric
#define WAY(P, how)            PICK(COLUMN_##P, WAYS_##how)
#define PICK(column, ...)      column(__VA_ARGS__)

#define DECLARED(P, i, name, how, ...)    JOIN(DECLARED_, WAY(P, how))(name)
#define ADDRESS(P, i, name, how, ...)     JOIN(ADDRESS_, WAY(P, how))(name)
#define ACTUAL(P, i, name, how, ...)      JOIN(ACTUAL_, WAY(P, how))(at[i])
#define HIDDEN_TYPE(P, i, name, how, ...) JOIN(HIDDEN_, WAY(P, how))(size_t)
#define HIDDEN_ONE(P, i, name, how, ...)  JOIN(HIDDEN_, WAY(P, how))(1)
#define LIST(...)                         REST(__VA_ARGS__)

#define PARAMETERS(P, arguments) LIST(EACH(DECLARED, P, arguments))
#define ADDRESSES(P, arguments)  LIST(EACH(ADDRESS, P, arguments))

/* Calls a function with the arguments whose addresses are in at. */
#define FORWARD(P, arguments, function) \
    ((void (*)(PARAMETERS(P, arguments) EACH(HIDDEN_TYPE, P, arguments)))(function))( \
        LIST(EACH(ACTUAL, P, arguments)) EACH(HIDDEN_ONE, P, arguments))

/* The same for CBLAS. */
#define FORWARD_TO_C(P, arguments, function, layout) \
    ((void (*)(int64_t, PARAMETERS(P, arguments)))(function))(layout EACH(ACTUAL, P, arguments))

/* Takes a description. Its user defines PRECISION(interface, symbol, P, type, hermitian, name, arguments). */
#define EACH_PRECISION(name, precisions, algorithm, cost, arguments, ...) APPLY_LATER(NAMES, name, arguments, UNPACK precisions)
#define NAMES(name, arguments, interface, names, other) names(interface, name, other, arguments)
#define ONE_NAME(interface, name, other, arguments) TWO_NAMES(interface, name, name, arguments)
#define DOUBLE_NAME(interface, name, other, arguments) PRECISION(interface, d##name, d, REAL64, true, name, arguments)
#define REAL_NAMES(interface, name, other, arguments) \
    PRECISION(interface, s##name, s, REAL32, true, name, arguments) \
    DOUBLE_NAME(interface, name, other, arguments)
#define TWO_NAMES(interface, name, other, arguments) \
    REAL_NAMES(interface, name, other, arguments) \
    PRECISION(interface, c##other, c, COMPLEX64, true, name, arguments) \
    PRECISION(interface, z##other, z, COMPLEX128, true, name, arguments)
#define THREE_NAMES(interface, name, other, arguments) \
    TWO_NAMES(interface, name, other, arguments) \
    PRECISION(interface, c##name, symmetric, COMPLEX64, false, name, arguments) \
    PRECISION(interface, z##name, symmetric, COMPLEX128, false, name, arguments)

/* Its arguments, if every static LAPACK has the routine. */
#define IF_STATIC_FORTRAN(...) __VA_ARGS__
#define IF_STATIC_FORTRAN_AND_C(...) __VA_ARGS__
#define IF_STATIC_MADE_OF_GEMM(...)
#define IF_STATIC_IN_R(...)

// clang-format on

#endif
