# HOIST_CUDA: finds the CUDA toolkit. Sets the conditional HAVE_CUDA, NVCC, CUDA_ARCH_FLAGS, CUDA_CPPFLAGS and
# CUDA_LIBDIR. A missing toolkit is an error, since a hoist without one speeds nothing up.
AC_DEFUN([HOIST_CUDA], [
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit; by default that of nvcc on the PATH, or /usr/local/cuda.
    --without-cuda builds a library that forwards every call])],
  [], [with_cuda=yes])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST], [the architectures to compile for, from 80 up; newer cards run PTX for
    the last one @<:@those of 80,90,100,120 that nvcc knows@:>@])],
  [], [with_cuda_arch=default])
AC_ARG_VAR([NVCCFLAGS], [further flags for nvcc])

cuda_summary=no
AS_IF([test "$with_cuda" != no], [
  AS_IF([test "$with_cuda" = yes], [cuda_path=$PATH:/usr/local/cuda/bin], [cuda_path=$with_cuda/bin])
  AC_PATH_PROG([NVCC], [nvcc], [], [$cuda_path])
  AS_IF([test -z "$NVCC"], [AC_MSG_ERROR([no nvcc was found. Install the CUDA toolkit and give its directory as
--with-cuda=DIR, or configure --without-cuda.])])

  cuda_root=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
  CUDA_CPPFLAGS="-isystem $cuda_root/include"
  AS_IF([test -d "$cuda_root/lib64"], [CUDA_LIBDIR=$cuda_root/lib64], [CUDA_LIBDIR=$cuda_root/lib])

  AS_IF([test "$with_cuda_arch" = default],
    [with_cuda_arch=$("$NVCC" --list-gpu-code | sed -n -E 's/^sm_(80|90|100|120)$/\1/p' | sort -n | paste -s -d , -)])
  cuda_architectures=$(printf '%s\n' "$with_cuda_arch" | tr 'A-Z,;' 'a-z  ' | sed 's/sm_//g; s/\.//g')
  arch=
  for arch in $cuda_architectures; do
    AS_CASE([$arch],
      [[[89][0-9]|[1-9][0-9][0-9]]], [CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$arch,code=sm_$arch"],
      [AC_MSG_ERROR([--with-cuda-arch takes numbers from 80 up, such as 80,90, and not $arch])])
  done
  AS_IF([test -z "$arch"], [AC_MSG_ERROR([--with-cuda-arch names no architecture])])
  CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$arch,code=compute_$arch"

  saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $CUDA_CPPFLAGS" LIBS="-L$CUDA_LIBDIR -lcudart_static $LIBS"
  AC_CHECK_HEADER([cublas_v2.h], [], [AC_MSG_ERROR([the CUDA toolkit in $cuda_root lacks cuBLAS])])
  AC_CHECK_HEADER([cusolverDn.h], [have_cusolver=yes])
  AC_CHECK_FUNC([cudaGetDriverEntryPointByVersion], [],
    [AC_MSG_ERROR([hoist needs CUDA 12.5 or later, and the toolkit in $cuda_root is older])])
  CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
  cuda_summary="$cuda_root, for $with_cuda_arch"
])

AC_SUBST([CUDA_ARCH_FLAGS])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBDIR])
AM_CONDITIONAL([HAVE_CUDA], [test "$with_cuda" != no])
AM_CONDITIONAL([HAVE_CUSOLVER], [test "$have_cusolver" = yes])
])
