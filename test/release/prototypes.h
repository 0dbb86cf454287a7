/* Fortran prototypes from the lines of routines.def, for the shim's symbols and the static wrapper's. */
#ifndef HOIST_PROTOTYPES_H
#define HOIST_PROTOTYPES_H

#include <stddef.h>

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

#define COMPLEX_SYMMETRIC_NO(name, count, strings)
#define COMPLEX_SYMMETRIC_YES(name, count, strings)                                                          \
    PRECISION(c##name, COMPLEX64, false, name, complex, count, strings)                                      \
    PRECISION(z##name, COMPLEX128, false, name, complex, count, strings)

/* Takes a line of routines.def. Its user defines PRECISION(name, type, hermitian, family, form, count,
 * strings). */
#define EACH_PRECISION(name, complex_name, symmetric, count, complex_count, strings)                         \
    PRECISION(s##name, REAL32, true, name, real, count, strings)                                             \
    PRECISION(d##name, REAL64, true, name, real, count, strings)                                             \
    PRECISION(c##complex_name, COMPLEX64, true, name, complex, complex_count, strings)                       \
    PRECISION(z##complex_name, COMPLEX128, true, name, complex, complex_count, strings)                      \
    COMPLEX_SYMMETRIC_##symmetric(name, complex_count, strings)

#endif
