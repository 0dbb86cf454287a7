# The Cholesky factorization and its solves.
# May include: gpu/blas gpu/kernels gpu/runtime gpu/verify

libdrivers_la_SOURCES += \
	%D%/cholesky.c %D%/cholesky.h \
	%D%/kernels.h \
	%D%/potrf.c \
	%D%/probes.c %D%/probes.h \
	%D%/tuning.def

KERNELS += \
	%D%/cholesky_leaf.cu
