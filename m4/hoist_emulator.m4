# HOIST_EMULATOR: sets the conditional HAVE_EMULATOR if there are C++20 and Boost.Context.
AC_DEFUN([HOIST_EMULATOR], [
AC_LANG_PUSH([C++])
saved_CXXFLAGS=$CXXFLAGS saved_LIBS=$LIBS
CXXFLAGS="$CXXFLAGS -std=c++20" LIBS="-lboost_context $LIBS"
AC_MSG_CHECKING([for C++20 and Boost.Context])
AC_LINK_IFELSE(
  [AC_LANG_PROGRAM([[#include <boost/context/fiber.hpp>]], [[boost::context::fixedsize_stack stack;]])],
  [have_emulator=yes], [have_emulator=no])
AC_MSG_RESULT([$have_emulator])
CXXFLAGS=$saved_CXXFLAGS LIBS=$saved_LIBS
AC_LANG_POP([C++])
# A GPU fuses products into sums, and a kernel that computes one number in two places can get two.
AS_CASE([$host_cpu], [x86_64], [AC_SUBST([FMA_FLAG], [-mfma])])
AM_CONDITIONAL([HAVE_EMULATOR], [test "$have_emulator" = yes])
])
