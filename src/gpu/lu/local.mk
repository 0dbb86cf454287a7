# LU factors.
# May include: contract gpu/blas gpu/kernels gpu/runtime

libdrivers_la_SOURCES += \
	%D%/kernels.h \
	%D%/signed_lu.c %D%/signed_lu.h \
	%D%/tuning.def

KERNELS += \
	%D%/signed_lu_leaf.cu
