ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wshadow -Wconversion
NVCC_WARNINGS = -Wall -Wextra
if WERROR
WARNINGS += -Werror
NVCC_WARNINGS += -Werror all-warnings
endif

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include
AM_CFLAGS = -std=c11 -Wpedantic -Wmissing-prototypes $(WARNINGS)
LIBRARY_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden

EXTRA_DIST = .clang-format .clang-tidy LICENSE NEWS README.md docs pyproject.toml python/backend.py python/launcher.py quickstart
CLEANFILES =

include_HEADERS = include/hoist.h include/hoist.f90
pkginclude_HEADERS = include/hoist/gels.cuh
detaildir = $(pkgincludedir)/detail
detail_HEADERS = \
	include/hoist/detail/bits.cuh \
	include/hoist/detail/block_qr.cuh \
	include/hoist/detail/householder.cuh \
	include/hoist/detail/scalar.cuh \
	include/hoist/detail/strided.cuh \
	include/hoist/detail/warp.cuh

# The shim. It stays loaded after a dlclose, because its threads and exit handlers do. Its constructors run first,
# before OpenMP binds the main thread.
# The command and the worker share the parts that describe a call and decide its route.

noinst_LTLIBRARIES = libroutes.la
libroutes_la_SOURCES =
# The loops of pack.c must be vectorized, which -O2 alone does not do, and lose up to a fifth where they straddle a cache line.
libroutes_la_CFLAGS = $(LIBRARY_CFLAGS) -ftree-vectorize -falign-loops=64

lib_LTLIBRARIES = libhoist.la
libhoist_la_SOURCES =
libhoist_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,initfirst -Wl,--version-script=$(VERSION_SCRIPT)
libhoist_la_LIBADD = libroutes.la

$(libroutes_la_OBJECTS): default-profile.inc
CLEANFILES += default-profile.inc
EXTRA_DIST += src/shim/route/default.profile

default-profile.inc: src/shim/route/default.profile
	$(AM_V_GEN)od -A n -v -t u1 $(srcdir)/src/shim/route/default.profile | sed 's/[0-9][0-9]*/&,/g' > $@

# The drivers and the kernels, which the GPU module and the emulator share.

noinst_LTLIBRARIES += libdrivers.la
libdrivers_la_SOURCES =
libdrivers_la_CFLAGS = $(LIBRARY_CFLAGS)
libdrivers_la_LIBADD = -lm

KERNELS =
BATCH_KERNELS =

# The GPU module and the module for batches. Their C++ support code and CUDA runtime are static and hidden, so the second meets
# none of the program's.

SUFFIXES = .cu .emulated.cpp

if HAVE_CUDA
noinst_LTLIBRARIES += libcuda-side.la
lib_LTLIBRARIES += libhoist-gpu.la libhoist-batch.la
endif
libcuda_side_la_SOURCES = $(KERNELS)
libcuda_side_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
libcuda_side_la_CFLAGS = $(LIBRARY_CFLAGS)

# Where the module finds cuBLAS at run time.
CUDA_RUNPATH = $(CUDA_LIBDIR)

libhoist_gpu_la_SOURCES =
libhoist_gpu_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,--exclude-libs,libcudart_static.a:libsupc++.a \
	-Wl,-rpath,'$(CUDA_RUNPATH)'
libhoist_gpu_la_LIBADD = libcuda-side.la libdrivers.la -L$(CUDA_LIBDIR) -lcublas -lcudart_static -lsupc++

libhoist_batch_la_SOURCES = $(BATCH_KERNELS)
libhoist_batch_la_CPPFLAGS = $(libcuda_side_la_CPPFLAGS)
libhoist_batch_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_batch_la_LDFLAGS = $(libhoist_gpu_la_LDFLAGS)
libhoist_batch_la_LIBADD = -L$(CUDA_LIBDIR) -lcudart_static -lsupc++

nvcc_says = $(nvcc_says_@AM_V@)
nvcc_says_ = $(nvcc_says_@AM_DEFAULT_V@)
nvcc_says_0 = @echo "  NVCC    " $@;

.cu.lo:
	$(nvcc_says)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) -forward-unknown-to-host-compiler \
		-std=c++20 -O2 -fvisibility=hidden -fno-exceptions $(NVCC_WARNINGS) $(CUDA_ARCH_FLAGS) \
		-I$(srcdir)/src -I$(srcdir)/include $(NVCCFLAGS) -MD -MP -MT $@ -MF $*.d -c -o $@ $<

ALL_KERNELS = $(KERNELS) $(BATCH_KERNELS)
-include $(ALL_KERNELS:.cu=.d)
CLEANFILES += $(ALL_KERNELS:.cu=.d)

noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =

# The head of each gives the folder's job, and the folders that it may include. .ci/layers holds it to that.
include $(srcdir)/src/base/local.mk
include $(srcdir)/src/contract/local.mk
include $(srcdir)/src/description/local.mk
include $(srcdir)/src/routines/local.mk
include $(srcdir)/src/routines/costs/local.mk
include $(srcdir)/src/routines/batch/local.mk
include $(srcdir)/src/shim/process/local.mk
include $(srcdir)/src/shim/loader/local.mk
include $(srcdir)/src/shim/machine/local.mk
include $(srcdir)/src/shim/link/local.mk
include $(srcdir)/src/shim/verify/local.mk
include $(srcdir)/src/shim/route/local.mk
include $(srcdir)/src/shim/report/local.mk
include $(srcdir)/src/shim/host/local.mk
include $(srcdir)/src/shim/abi/local.mk
include $(srcdir)/src/shim/batch/local.mk
include $(srcdir)/src/shim/grid/local.mk
include $(srcdir)/src/shim/scalapack/local.mk
include $(srcdir)/src/shim/clients/local.mk
include $(srcdir)/src/gpu/platform/local.mk
include $(srcdir)/src/gpu/runtime/local.mk
include $(srcdir)/src/gpu/kernels/local.mk
include $(srcdir)/src/gpu/blas/local.mk
include $(srcdir)/src/gpu/qr/local.mk
include $(srcdir)/src/gpu/ldl/local.mk
include $(srcdir)/src/gpu/cholesky/local.mk
include $(srcdir)/src/gpu/lu/local.mk
include $(srcdir)/src/gpu/condition/local.mk
include $(srcdir)/src/gpu/sytrd/local.mk
include $(srcdir)/src/gpu/syev/local.mk
include $(srcdir)/src/gpu/gebrd/local.mk
include $(srcdir)/src/gpu/geqp3/local.mk
include $(srcdir)/src/gpu/linpack/local.mk
include $(srcdir)/src/gpu/svd/local.mk
include $(srcdir)/src/gpu/gehrd/local.mk
include $(srcdir)/src/gpu/hseqr/local.mk
include $(srcdir)/src/gpu/geev/local.mk
include $(srcdir)/src/gpu/multi/local.mk
include $(srcdir)/src/gpu/batch/local.mk
include $(srcdir)/src/gpu/module/local.mk
include $(srcdir)/src/worker/local.mk
include $(srcdir)/src/cli/local.mk
include $(srcdir)/src/wrap/local.mk

include $(srcdir)/examples/local.mk
include $(srcdir)/test/local.mk
include $(srcdir)/bench/local.mk
