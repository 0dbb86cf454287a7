# The kernels and primitives that families share.
# May include: contract gpu/runtime

libdrivers_la_SOURCES += \
	%D%/arrivals.c %D%/arrivals.h \
	%D%/cholesky.cuh \
	%D%/common.cuh \
	%D%/diagonal.c %D%/diagonal.h \
	%D%/general_panel.c %D%/general_panel.cuh %D%/general_panel.h \
	%D%/ipiv.cuh \
	%D%/kernels.h \
	%D%/normalize.c %D%/normalize.h \
	%D%/pivots.cuh \
	%D%/powers.cuh \
	%D%/primitives.cuh \
	%D%/rank_two.cuh \
	%D%/tuning.def \
	%D%/waiting.cuh \
	%D%/wide.cuh

KERNELS += \
	%D%/interchange.cu \
	%D%/matrix_ops.cu
