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

EXTRA_DIST += bench/report
