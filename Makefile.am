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

EXTRA_DIST = .clang-format .clang-tidy LICENSE NEWS README.md docs quickstart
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
# before OpenMP binds the main thread. The command shares the part that decides a route.

noinst_LTLIBRARIES = libroutes.la
libroutes_la_SOURCES = \
	src/backend.h \
	src/clock.h \
	src/own_threads.h \
	src/quiet_write.h \
	src/routines.def \
	src/signs.h \
	src/shim/calibration.c src/shim/calibration.h \
	src/shim/cards.c src/shim/cards.h \
	src/shim/config.c src/shim/config.h \
	src/shim/cost.h \
	src/shim/deputies.c src/shim/deputies.h \
	src/shim/eigen.c \
	src/shim/elf_tables.c src/shim/elf_tables.h \
	src/shim/environment.c src/shim/environment.h \
	src/shim/indefinite.c \
	src/shim/jumps.h \
	src/shim/last_thread.c src/shim/last_thread.h \
	src/shim/library.c src/shim/library.h \
	src/shim/log_file.c src/shim/log_file.h \
	src/shim/machine.c src/shim/machine.h \
	src/shim/message.c src/shim/message.h \
	src/shim/model.c src/shim/model.h \
	src/shim/module.c src/shim/module.h \
	src/shim/objects.c src/shim/objects.h \
	src/shim/orthogonal.c \
	src/shim/pentagonal.c \
	src/shim/policy.c src/shim/policy.h \
	src/shim/profile.c src/shim/profile.h \
	src/shim/qr.c \
	src/shim/rank.c src/shim/rank.h \
	src/shim/request.h \
	src/shim/spreading.c src/shim/spreading.h \
	src/shim/streams.c src/shim/streams.h \
	src/shim/tridiagonal.c \
	src/shim/wrapped.c src/shim/wrapped.h
libroutes_la_CFLAGS = $(LIBRARY_CFLAGS)

lib_LTLIBRARIES = libhoist.la
libhoist_la_SOURCES = \
	src/prototypes.h \
	src/shim/batch.c src/shim/batch.h \
	src/shim/batch_api.c \
	src/shim/batch_loop.c \
	src/shim/batch_mkl.c \
	src/shim/call_sites.c src/shim/call_sites.h \
	src/shim/convert.c src/shim/convert.h \
	src/shim/forward.c src/shim/forward.h \
	src/shim/host_signs.c src/shim/host_signs.h \
	src/shim/intercept.c src/shim/intercept.h \
	src/shim/log.c src/shim/log.h \
	src/shim/numpy_copy.c \
	src/shim/providers.c src/shim/providers.h \
	src/shim/report.c src/shim/report.h \
	src/shim/symbols.c \
	src/shim/system_lapack.c src/shim/system_lapack.h \
	src/shim/widths.c src/shim/widths.h
libhoist_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,initfirst
libhoist_la_LIBADD = libroutes.la

$(libroutes_la_OBJECTS): default-profile.inc
CLEANFILES += default-profile.inc
EXTRA_DIST += src/shim/default.profile

default-profile.inc: src/shim/default.profile
	$(AM_V_GEN)od -A n -v -t u1 $(srcdir)/src/shim/default.profile | sed 's/[0-9][0-9]*/&,/g' > $@

# The command. It opens the shim from the installed tree, also after a move, or from the build directory.

bin_PROGRAMS = hoist
hoist_SOURCES = \
	src/cli/cli.h \
	src/cli/doctor.c \
	src/cli/installed.c src/cli/installed.h \
	src/cli/main.c \
	src/cli/program.c src/cli/program.h \
	src/cli/run.c \
	src/cli/timing.c \
	src/cli/tune.c
hoist_LDADD = libroutes.la
hoist_LDFLAGS = -Wl,-rpath,'$$ORIGIN/.libs:$$ORIGIN/'`realpath -ms --relative-to='$(bindir)' '$(libdir)'`':$$ORIGIN/../lib'
dist_man_MANS = docs/hoist.1

# For relinking. The pkg-config files find everything from their own place.

ARFLAGS = cr
lib_LIBRARIES = libhoist-wrap.a
libhoist_wrap_a_SOURCES = src/wrap/wrap.c
libhoist_wrap_a_CFLAGS = $(LIBRARY_CFLAGS) -fPIC -fno-optimize-sibling-calls

flagsdir = $(libdir)
flags_DATA = hoist-wrap.flags
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = hoist.pc hoist-static.pc
EXTRA_DIST += src/wrap/hoist.pc.in src/wrap/hoist-static.pc.in
CLEANFILES += $(flags_DATA) $(pkgconfig_DATA)

# The last flag brings the wrapper in also where only LAPACK itself calls these routines.
hoist-wrap.flags: libhoist-wrap.a
	$(AM_V_GEN){ $(NM) libhoist-wrap.a | sed -n 's/.* T __wrap_/--wrap=/p' && echo --undefined=__wrap_dgeqrf_; } > $@

$(pkgconfig_DATA): src/wrap/hoist.pc.in src/wrap/hoist-static.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@version[@]|$(VERSION)|' \
		-e "s|@includedir[@]|`realpath -ms --relative-to='$(libdir)' '$(includedir)'`|" $(srcdir)/src/wrap/$@.in > $@

# The drivers and the kernels, which the GPU module and the emulator share.

noinst_LTLIBRARIES += libdrivers.la
libdrivers_la_SOURCES = \
	src/gpu/arena.c src/gpu/arena.h \
	src/gpu/backend.c \
	src/gpu/batch.c src/gpu/batch.h \
	src/gpu/blas.c src/gpu/blas.h \
	src/gpu/bulk_copy.c src/gpu/bulk_copy.h \
	src/gpu/call.h \
	src/gpu/context.c src/gpu/context.h \
	src/gpu/dealt.c src/gpu/dealt.h \
	src/gpu/distant.c src/gpu/distant.h \
	src/gpu/distant_gels.c \
	src/gpu/drivers.h \
	src/gpu/factored_q.c src/gpu/factored_q.h \
	src/gpu/gels.c src/gpu/gels.h \
	src/gpu/generalized.c src/gpu/generalized.h \
	src/gpu/geqrf.c \
	src/gpu/host_matrix.h \
	src/gpu/matrix.h \
	src/gpu/normalize.c src/gpu/normalize.h \
	src/gpu/one_stage.c src/gpu/one_stage.h \
	src/gpu/orthogonal.c \
	src/gpu/pack.c src/gpu/pack.h \
	src/gpu/pentagonal.c \
	src/gpu/pivots.h \
	src/gpu/platform.h \
	src/gpu/qr.c src/gpu/qr.h \
	src/gpu/reduction.c src/gpu/reduction.h \
	src/gpu/reflectors.c src/gpu/reflectors.h \
	src/gpu/sharing.c src/gpu/sharing.h \
	src/gpu/spectrum.c src/gpu/spectrum.h \
	src/gpu/spread_qr.c src/gpu/spread_qr.h \
	src/gpu/spread_reduction.c src/gpu/spread_reduction.h \
	src/gpu/spread_syev.c \
	src/gpu/stedc.c \
	src/gpu/streamed_qr.c src/gpu/streamed_qr.h \
	src/gpu/syev.c \
	src/gpu/sytrd.c \
	src/gpu/sytrf.c src/gpu/sytrf.h \
	src/gpu/sytrs.c \
	src/gpu/transfer.c src/gpu/transfer.h \
	src/gpu/tree.h \
	src/gpu/tuning.c src/gpu/tuning.def src/gpu/tuning.h \
	src/gpu/two_stages.c src/gpu/two_stages.h \
	src/gpu/unpivoted.c src/gpu/unpivoted.h \
	src/gpu/verify/eigen_probes.c \
	src/gpu/verify/probes.c src/gpu/verify/probes.h \
	src/gpu/verify/vectors.c src/gpu/verify/vectors.h \
	src/gpu/verify/verify.c src/gpu/verify/verify.h
# The loops of pack.c must be vectorized, which -O2 alone does not do.
libdrivers_la_CFLAGS = $(LIBRARY_CFLAGS) -ftree-vectorize
libdrivers_la_LIBADD = -lm

KERNELS = \
	src/gpu/kernels/batch.cu \
	src/gpu/kernels/batch_blocked_qr.cu \
	src/gpu/kernels/batch_register_q.cu \
	src/gpu/kernels/batch_register_qr.cu \
	src/gpu/kernels/batch_register_sytrd.cu \
	src/gpu/kernels/batch_register_sytrf.cu \
	src/gpu/kernels/batch_register_sytrs.cu \
	src/gpu/kernels/batch_unblocked.cu \
	src/gpu/kernels/bisection.cu \
	src/gpu/kernels/bulge_chase.cu \
	src/gpu/kernels/bulge_reflectors.cu \
	src/gpu/kernels/matrix_ops.cu \
	src/gpu/kernels/merge_factors.cu \
	src/gpu/kernels/merge_spectra.cu \
	src/gpu/kernels/merge_vectors.cu \
	src/gpu/kernels/qr_memory_leaf.cu \
	src/gpu/kernels/qr_register_leaf.cu \
	src/gpu/kernels/recover_reflectors.cu \
	src/gpu/kernels/signs.cu \
	src/gpu/kernels/sum_parts.cu \
	src/gpu/kernels/sytrd_panel.cu \
	src/gpu/kernels/sytrd_spread_panel.cu \
	src/gpu/kernels/sytrd_tail.cu \
	src/gpu/kernels/sytrf_panel.cu \
	src/gpu/kernels/sytrf_place.cu \
	src/gpu/kernels/sytrs_steps.cu \
	src/gpu/kernels/thin_products.cu \
	src/gpu/kernels/unpivoted_leaf.cu
KERNEL_HEADERS_LIST = \
	src/gpu/kernels/band.cuh \
	src/gpu/kernels/batch.cuh \
	src/gpu/kernels/batch_symmetric.cuh \
	src/gpu/kernels/batch_tile.cuh \
	src/gpu/kernels/block_reflector.cuh \
	src/gpu/kernels/block_symmetric.cuh \
	src/gpu/kernels/candidates.cuh \
	src/gpu/kernels/common.cuh \
	src/gpu/kernels/devices.cuh \
	src/gpu/kernels/kernels.h \
	src/gpu/kernels/merge.cuh \
	src/gpu/kernels/pivots.cuh \
	src/gpu/kernels/primitives.cuh \
	src/gpu/kernels/qr_leaf.cuh \
	src/gpu/kernels/rank_two.cuh \
	src/gpu/kernels/strips.cuh \
	src/gpu/kernels/symv.cuh \
	src/gpu/kernels/sytrd_panel.cuh \
	src/gpu/kernels/sytrf_step.cuh \
	src/gpu/kernels/waiting.cuh

# The GPU module. Its C++ support code and CUDA runtime are static and hidden, so it meets none of the program's.

SUFFIXES = .cu .emulated.cpp

if HAVE_CUDA
lib_LTLIBRARIES += libhoist-gpu.la
endif
libhoist_gpu_la_SOURCES = src/gpu/cublas.c src/gpu/cuda.c src/gpu/cuda_stream.h $(KERNELS) $(KERNEL_HEADERS_LIST)
libhoist_gpu_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
libhoist_gpu_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_gpu_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,--exclude-libs,libcudart_static.a:libsupc++.a \
	-R $(CUDA_LIBDIR)
libhoist_gpu_la_LIBADD = libdrivers.la -L$(CUDA_LIBDIR) -lcublas -lcudart_static -lsupc++

.cu.lo:
	$(AM_V_GEN)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) -forward-unknown-to-host-compiler \
		-std=c++20 -O2 -fvisibility=hidden -fno-exceptions $(NVCC_WARNINGS) $(CUDA_ARCH_FLAGS) \
		-I$(srcdir)/src -I$(srcdir)/include $(NVCCFLAGS) -c -o $@ $<

$(KERNELS:.cu=.lo): $(KERNEL_HEADERS_LIST) $(detail_HEADERS) src/backend.h src/routines.def src/signs.h src/gpu/call.h src/gpu/matrix.h src/gpu/platform.h \
	src/gpu/tree.h src/gpu/tuning.def src/gpu/tuning.h

noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =

include $(srcdir)/examples/local.mk
include $(srcdir)/test/local.mk
include $(srcdir)/bench/local.mk
