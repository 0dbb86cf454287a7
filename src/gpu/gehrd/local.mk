# The reduction to Hessenberg form.
# May include: contract gpu/blas gpu/kernels gpu/qr gpu/runtime

libdrivers_la_SOURCES += \
	%D%/gehrd.c \
	%D%/hessenberg.c %D%/hessenberg.h \
	%D%/kernels.h \
	%D%/tuning.def

KERNELS += \
	%D%/gehrd_panel.cu
