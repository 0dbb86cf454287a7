# Products and triangular solves.
# May include: contract gpu/platform gpu/runtime

libdrivers_la_SOURCES += \
	%D%/blas.c %D%/blas.h \
	%D%/steps.h \
	%D%/tuning.def
