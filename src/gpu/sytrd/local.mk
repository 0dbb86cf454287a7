# The reduction to tridiagonal form.
# May include: contract gpu/blas gpu/kernels gpu/lu gpu/qr gpu/runtime

libdrivers_la_SOURCES += \
	%D%/band.cuh \
	%D%/kernels.h \
	%D%/one_stage.c %D%/one_stage.h \
	%D%/reduction.c %D%/reduction.h \
	%D%/reduction_q.c %D%/reduction_q.h \
	%D%/symv.cuh \
	%D%/sytrd.c \
	%D%/sytrd_panel.cuh \
	%D%/tuning.def \
	%D%/two_stages.c %D%/two_stages.h

KERNELS += \
	%D%/bulge_chase.cu \
	%D%/bulge_reflectors.cu \
	%D%/recover_reflectors.cu \
	%D%/sytrd_panel.cu \
	%D%/sytrd_tail.cu
