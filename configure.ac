AC_PREREQ([2.69])
AC_INIT([hoist], [0.1.0])
AC_CONFIG_SRCDIR([include/hoist.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Wno-extra-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_FC([gfortran])
LT_INIT([disable-static])

AC_CHECK_FUNC([_dl_find_object], [], [AC_MSG_ERROR([hoist needs Linux with glibc 2.35 or later])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])
AM_CONDITIONAL([HAVE_FORTRAN], [test -n "$FC"])

HOIST_CUDA
HOIST_LAPACK
HOIST_EMULATOR

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([
  GPU module:        $cuda_summary
  emulator:          $have_emulator
  LAPACK for tests:  ${LAPACK_LIBS:-no}
  reference LAPACK:  ${REFERENCE_LAPACK:-no}])
