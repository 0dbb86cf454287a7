# R's QR and least squares, in LINPACK's format and with R's rule for aliased columns.
# May include: contract gpu/blas gpu/kernels gpu/qr gpu/runtime

libdrivers_la_SOURCES += \
	%D%/kernels.h \
	%D%/qrdc2.c

KERNELS += \
	%D%/aliased_columns.cu \
	%D%/linpack_format.cu
