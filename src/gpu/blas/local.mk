# Products and triangular solves.
# May include: gpu/runtime

libdrivers_la_SOURCES += \
	%D%/blas.c %D%/blas.h \
	%D%/tuning.def
