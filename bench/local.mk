if HAVE_CUSOLVER
if HAVE_LAPACK
noinst_PROGRAMS += hoist-bench
endif
endif
hoist_bench_SOURCES = $(SUPPORT) bench/bench.h bench/cusolver.c bench/main.c bench/options.c
hoist_bench_CPPFLAGS = $(TEST_CPPFLAGS) $(CUDA_CPPFLAGS)
hoist_bench_CFLAGS = $(TEST_CFLAGS)
hoist_bench_LDFLAGS = -R $(CUDA_LIBDIR)
hoist_bench_LDADD = $(LAPACK_LIBS) -L$(CUDA_LIBDIR) -lcusolver -lcublas -lcudart -lm
