# The Hermitian eigensolvers.
# May include: contract gpu/blas gpu/cholesky gpu/kernels gpu/qr gpu/runtime gpu/sytrd

libdrivers_la_SOURCES += \
	%D%/divide.c %D%/divide.h \
	%D%/generalized.c %D%/generalized.h \
	%D%/kernels.h \
	%D%/merge.cuh \
	%D%/spectrum.c %D%/spectrum.h \
	%D%/stedc.c \
	%D%/syev.c \
	%D%/tree.h \
	%D%/tuning.def

KERNELS += \
	%D%/bisection.cu \
	%D%/merge_spectra.cu \
	%D%/merge_vectors.cu \
	%D%/signs.cu
