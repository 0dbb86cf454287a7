# make check gathers all that the tests need in test-tree/, and runs them there.

TEST_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/test
TEST_CFLAGS = $(AM_CFLAGS) -ftree-vectorize
include $(srcdir)/test/routines/local.mk
SUPPORT = $(RECORDS) \
	test/support/batch_call.c test/support/batch_call.h \
	test/support/call.c test/support/call.h \
	test/support/dense.c test/support/dense.h \
	test/support/input.c test/support/input.h \
	test/support/products.c test/support/products.h \
	test/support/residual.c test/support/residual.h \
	test/support/routes.c test/support/routes.h

# The emulator: the GPU module's own drivers and kernels, compiled for the host. -rpath makes it a shared object.

if HAVE_EMULATOR
check_LTLIBRARIES += libhoist-emulator.la
endif
libhoist_emulator_la_SOURCES = \
	test/emulator/blas.cpp \
	test/emulator/card.cpp \
	test/emulator/control.h \
	test/emulator/faults.cpp test/emulator/faults.h \
	test/emulator/fibers.cpp test/emulator/fibers.h \
	test/emulator/hoist/detail/warp.cuh \
	test/emulator/device_memory.cpp test/emulator/device_memory.h \
	test/emulator/primitives.h \
	test/emulator/sanitizers.h \
	test/emulator/standard.h \
	test/emulator/streams.cpp test/emulator/streams.h \
	src/gpu/batch/on_device.c \
	test/support/tuning_hook.c
nodist_libhoist_emulator_la_SOURCES = $(ALL_KERNELS:.cu=.emulated.cpp)
libhoist_emulator_la_CPPFLAGS = -DSTARTS_SMALL -I$(srcdir)/test/emulator $(TEST_CPPFLAGS)
libhoist_emulator_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_emulator_la_CXXFLAGS = -std=c++20 -fvisibility=hidden $(FUSING) $(WARNINGS) -Wno-unknown-pragmas
FUSING = -ffp-contract=fast $(FMA_FLAG)
# This kernel has two copies of its steps, which nvcc fuses alike and GCC does not. A GPU's tests hold nvcc to that.
UNFUSED = src/gpu/batch/libhoist_emulator_la-register_sytrd.emulated.lo
$(UNFUSED): private FUSING = -ffp-contract=off
libhoist_emulator_la_LDFLAGS = -module -avoid-version -rpath $(libdir) -Wl,-rpath,'$$ORIGIN'
libhoist_emulator_la_LIBADD = libdrivers.la -lboost_context
CLEANFILES += $(nodist_libhoist_emulator_la_SOURCES)

.cu.emulated.cpp:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && printf '#include "%s"\n' standard.h $*.cu | sed 's|"src/|"|' > $@

# The library's headers would take a second for each kernel. The last two flags are libtool's.
$(nodist_libhoist_emulator_la_SOURCES): | standard.h.gch
standard.h.gch: test/emulator/standard.h Makefile
	$(AM_V_GEN)$(CXX) $(libhoist_emulator_la_CPPFLAGS) $(libhoist_emulator_la_CXXFLAGS) $(CXXFLAGS) -fPIC -DPIC -x c++-header -o $@ $<
CLEANFILES += standard.h.gch

# The GPU module's own objects, with the hooks that change their block sizes and plant a fault.

if HAVE_CUDA
check_LTLIBRARIES += libhoist-tunable.la
endif
libhoist_tunable_la_SOURCES = src/gpu/batch/on_device.c src/gpu/platform/borrowed.c test/support/planted_fault.c test/support/tuning_hook.c
libhoist_tunable_la_CPPFLAGS = $(libcuda_side_la_CPPFLAGS)
libhoist_tunable_la_CFLAGS = $(LIBRARY_CFLAGS)
libhoist_tunable_la_LDFLAGS = $(libhoist_gpu_la_LDFLAGS) -Wl,--wrap=device_allocate -rpath $(libdir)
libhoist_tunable_la_LIBADD = $(libhoist_gpu_la_LIBADD)

check_PROGRAMS += profile-test fuzz-worker
profile_test_SOURCES = test/release/read_profile.c
profile_test_LDADD = libroutes.la

fuzz_worker_SOURCES = test/worker/fuzz.c
fuzz_worker_LDADD = libroutes.la

check_LIBRARIES = libtests.a
libtests_a_SOURCES = $(SUPPORT) \
	test/numeric/batches.c test/numeric/batches.h \
	test/numeric/checks.c test/numeric/checks.h \
	test/numeric/harness.c test/numeric/harness.h
libtests_a_CPPFLAGS = $(TEST_CPPFLAGS)
libtests_a_CFLAGS = $(TEST_CFLAGS)
TEST_LIBS = libtests.a $(LAPACK_LIBS) -lm

if HAVE_LAPACK
check_PROGRAMS += numeric-tests host-program hostile-tests worker-tests solving-client netlib-paths
endif
numeric_tests_SOURCES = $(FAMILY_TESTS) \
	test/numeric/batch.c \
	test/properties/accuracy.c test/properties/accuracy.h \
	test/properties/arguments.c \
	test/properties/devices.c \
	test/properties/huge.c \
	test/properties/precise.c \
	test/properties/precise.h \
	test/properties/process.c \
	test/properties/random.c \
	test/properties/reflectors.c \
	test/properties/routines.c \
	test/properties/uneven.c \
	test/properties/uneven.h
numeric_tests_CPPFLAGS = $(TEST_CPPFLAGS)
numeric_tests_CFLAGS = $(TEST_CFLAGS)
numeric_tests_LDADD = $(TEST_LIBS)

hostile_tests_SOURCES = \
	test/hostile/devices.c \
	test/hostile/faults.c \
	test/hostile/hostile.c test/hostile/hostile.h \
	test/hostile/memory.c
hostile_tests_CPPFLAGS = $(TEST_CPPFLAGS)
hostile_tests_LDADD = $(TEST_LIBS)

worker_tests_SOURCES = \
	test/hostile/hostile.c \
	test/worker/children.c test/worker/children.h \
	test/worker/neighbours.c \
	test/worker/process.c \
	test/worker/users.c
worker_tests_CPPFLAGS = $(TEST_CPPFLAGS)
worker_tests_LDADD = $(TEST_LIBS)

netlib_paths_SOURCES = test/netlib/list_paths.c
netlib_paths_CPPFLAGS = $(TEST_CPPFLAGS)
netlib_paths_LDADD = $(TEST_LIBS)

host_program_SOURCES = test/host/host_program.c
host_program_CPPFLAGS = $(TEST_CPPFLAGS)
host_program_LDADD = $(TEST_LIBS)

solving_client_SOURCES = test/mpi/solving_client.c
solving_client_CPPFLAGS = $(TEST_CPPFLAGS)
solving_client_LDADD = $(TEST_LIBS)

check_PROGRAMS += grid-client
grid_client_SOURCES = test/scalapack/grid_client.c test/scalapack/distributed.c test/scalapack/distributed.h test/support/dense.c
grid_client_CPPFLAGS = $(TEST_CPPFLAGS)
grid_client_CFLAGS = $(TEST_CFLAGS)
grid_client_LDADD = -lm

if HAVE_CUDA
check_PROGRAMS += card-facts
if HAVE_LAPACK
check_PROGRAMS += cuda-client
endif
endif
cuda_client_SOURCES = test/hostile/cuda_client.c
cuda_client_CPPFLAGS = $(TEST_CPPFLAGS) $(CUDA_CPPFLAGS)
cuda_client_LDADD = $(TEST_LIBS) -L$(CUDA_LIBDIR) -lcudart_static

card_facts_SOURCES = test/host/card_facts.c src/gpu/platform/cuda.c
card_facts_CPPFLAGS = $(TEST_CPPFLAGS) $(CUDA_CPPFLAGS)
card_facts_LDFLAGS = -Wl,--wrap=cudaDeviceGetAttribute,--wrap=cudaGetDeviceProperties,--wrap=cudaGetDeviceProperties_v2
card_facts_LDADD = -L$(CUDA_LIBDIR) -lcudart_static

EXTRA_DIST += test/abi test/clients test/command test/devices test/family test/gather test/host/host.sh test/hostile/hostile.sh test/kernels test/linking test/mpi/mpi.sh \
	test/netlib/netlib.sh test/numeric/numeric.sh test/other-builds test/outside test/programs test/report test/routes test/run test/sanitizer \
	test/scalapack/scalapack.sh test/scalapack/wide_client.c \
	test/support/helpers.sh test/wheel test/worker/fuzz.sh test/worker/worker.sh \
	test/release/profile test/release/prototypes.h test/release/routines.def test/release/wrap.c

# They link to the shim only by its name.
MOCK_FILES = test/abi/blas_plugin.c test/abi/build-mocks test/abi/loader.c test/abi/lookalike.c test/abi/mock.h test/abi/mock_blas.c \
	test/abi/mock_lapack.c test/abi/plugin.c
mocks/loader: $(MOCK_FILES) | libhoist.la
	$(AM_V_GEN)rm -rf mocks && mkdir mocks && $(srcdir)/test/abi/build-mocks mocks $(CC) $(CFLAGS) $(LDFLAGS) || ! rm -rf mocks

.PHONY: test-tree check-family check-full
test-tree: all-am $(check_PROGRAMS) $(check_LTLIBRARIES) $(BATCH_EXAMPLES) mocks/loader
	$(AM_V_GEN)$(srcdir)/test/gather "$(REFERENCE_LAPACK)"

# make check-family FAMILY=qr needs no nvcc.
check-family: libhoist.la .libs/hoist-worker libhoist-emulator.la numeric-tests
	@$(srcdir)/test/family "$(REFERENCE_LAPACK)" "$(FAMILY)"

check-local: test-tree
	@test-tree/run $(SUITES)

check-full: test-tree
	@test-tree/run --full $(SUITES)
	$(srcdir)/test/other-builds

installcheck-local: test-tree
	rm -rf staged moved
	$(MAKE) $(AM_MAKEFLAGS) install DESTDIR="$$PWD/staged" >/dev/null
	mv "staged$(prefix)" moved
	@test-tree/run --hoist "moved/`realpath -ms --relative-to='$(prefix)' '$(libdir)'`/libhoist.so" abi command linking

clean-local:
	rm -rf test-tree mocks other-builds staged moved
