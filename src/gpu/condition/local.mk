# Estimates of condition numbers.
# May include: contract gpu/blas gpu/kernels gpu/ldl gpu/lu gpu/runtime

libdrivers_la_SOURCES += \
	%D%/drivers.c \
	%D%/estimate.c %D%/estimate.h
