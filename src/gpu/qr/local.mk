# QR and LQ factorizations, their Q, and least squares.
# May include: contract gpu/blas gpu/kernels gpu/runtime

libdrivers_la_SOURCES += \
	%D%/factored_q.c %D%/factored_q.h \
	%D%/gels.c %D%/gels.h \
	%D%/geqrf.c \
	%D%/gram_leaf.cuh \
	%D%/kernels.h \
	%D%/leaf.cuh \
	%D%/operands.h \
	%D%/orthogonal.c \
	%D%/pentagonal.c \
	%D%/qr.c %D%/qr.h \
	%D%/reflectors.c %D%/reflectors.h \
	%D%/tuning.def

KERNELS += \
	%D%/memory_leaf.cu \
	%D%/merge_factors.cu \
	%D%/register_leaf.cu \
	%D%/sum_parts.cu \
	%D%/thin_products.cu \
	%D%/triangular_factors.cu
