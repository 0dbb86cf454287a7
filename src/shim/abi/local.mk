# The exported symbols of LAPACK and BLAS, and the life of a call.
# May include: base contract description routines shim/clients shim/host shim/link shim/loader shim/process shim/report shim/route shim/verify

libhoist_la_SOURCES += \
	%D%/blas.c %D%/blas.h \
	%D%/cblas.c %D%/cblas.h \
	%D%/convert.c %D%/convert.h \
	%D%/gemm_batch.c %D%/gemm_batch.h \
	%D%/gemmt.c %D%/gemmt.h \
	%D%/host_steps.c \
	%D%/intercept.c %D%/intercept.h \
	%D%/load_hook.c \
	%D%/offload.c %D%/offload.h \
	%D%/stubs.h \
	%D%/symbols.c %D%/symbols.h

VERSION_SCRIPT = $(srcdir)/%D%/symbols.map
EXTRA_libhoist_la_DEPENDENCIES = $(VERSION_SCRIPT)
EXTRA_DIST += %D%/symbols.map
