# HOIST_LAPACK: finds a LAPACK for the tests, the demo and the benchmark; hoist itself links to none. Sets the
# conditional HAVE_LAPACK, LAPACK_LIBS, and REFERENCE_LAPACK, the directory of netlib's library and testers.
AC_DEFUN([HOIST_LAPACK], [
AC_ARG_VAR([LAPACK_LIBS], [how the tests link to an LP64 LAPACK and BLAS @<:@-llapack -lblas@:>@])
AC_ARG_WITH([reference-lapack],
  [AS_HELP_STRING([--with-reference-lapack=DIR], [where netlib has its liblapack.so.3, its testers and
    their inputs; by default Debian's directory])],
  [], [with_reference_lapack=/usr/lib/$($CC -print-multiarch)/lapack])

saved_LIBS=$LIBS
LIBS="${LAPACK_LIBS:=-llapack -lblas} $LIBS"
AC_CHECK_FUNC([dsytf2_], [], [LAPACK_LIBS=])
LIBS=$saved_LIBS

AS_IF([test -x "$with_reference_lapack/xlintstd"], [REFERENCE_LAPACK=$with_reference_lapack])
AC_SUBST([REFERENCE_LAPACK])
AM_CONDITIONAL([HAVE_LAPACK], [test -n "$LAPACK_LIBS"])
])
