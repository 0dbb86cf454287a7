# The reduction to bidiagonal form, in one stage and in two.
# May include: contract gpu/blas gpu/kernels gpu/qr gpu/runtime gpu/sytrd

libdrivers_la_SOURCES += \
	%D%/bidiagonalization.c %D%/bidiagonalization.h \
	%D%/gebrd.c \
	%D%/kernels.h \
	%D%/one_stage.c %D%/one_stage.h \
	%D%/tuning.def \
	%D%/two_stages.c %D%/two_stages.h

KERNELS += \
	%D%/gebrd_panel.cu
