# The Cholesky factorization and its solves.
# May include: gpu/blas gpu/kernels gpu/runtime

libdrivers_la_SOURCES += \
	%D%/cholesky.c %D%/cholesky.h \
	%D%/kernels.h \
	%D%/potrf.c \
	%D%/tuning.def

KERNELS += \
	%D%/cholesky_leaf.cu
