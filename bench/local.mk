if HAVE_CUSOLVER
if HAVE_LAPACK
noinst_PROGRAMS += hoist-bench hoist-bench-batches
endif
endif
hoist_bench_SOURCES = $(SUPPORT) bench/bench.h bench/common.c bench/cusolver.c bench/main.c bench/options.c
hoist_bench_CPPFLAGS = $(TEST_CPPFLAGS) $(CUDA_CPPFLAGS)
hoist_bench_CFLAGS = $(TEST_CFLAGS)
hoist_bench_LDFLAGS = -R $(CUDA_LIBDIR)
hoist_bench_LDADD = $(LAPACK_LIBS) -L$(CUDA_LIBDIR) -lcusolver -lcublas -lcudart -lm

hoist_bench_batches_SOURCES = $(SUPPORT) bench/batches.c bench/bench.h bench/common.c
hoist_bench_batches_CPPFLAGS = $(hoist_bench_CPPFLAGS)
hoist_bench_batches_CFLAGS = $(hoist_bench_CFLAGS)
hoist_bench_batches_LDFLAGS = $(hoist_bench_LDFLAGS)
hoist_bench_batches_LDADD = $(hoist_bench_LDADD)

noinst_PROGRAMS += hoist-bench-scalapack
hoist_bench_scalapack_SOURCES = bench/scalapack.c bench/scalapack.h bench/scalapack_rows.c \
	test/scalapack/distributed.c test/support/dense.c
hoist_bench_scalapack_CPPFLAGS = $(TEST_CPPFLAGS)
hoist_bench_scalapack_CFLAGS = $(TEST_CFLAGS)
hoist_bench_scalapack_LDADD = -lm

EXTRA_DIST += bench/chart bench/everyday.py bench/lm.R bench/refresh.py bench/report bench/routes
