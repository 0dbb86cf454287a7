# The singular value decomposition, and the least squares that go by it.
# May include: contract gpu/blas gpu/gebrd gpu/kernels gpu/qr gpu/runtime gpu/syev

libdrivers_la_SOURCES += \
	%D%/bdsdc.c \
	%D%/decomposition.c %D%/decomposition.h \
	%D%/drivers.h \
	%D%/gelsd.c \
	%D%/gesdd.c \
	%D%/kernels.h \
	%D%/qr_first.c %D%/qr_first.h \
	%D%/singular_values.c %D%/singular_values.h \
	%D%/tuning.def

KERNELS += \
	%D%/truncation.cu
