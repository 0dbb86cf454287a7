# Products and triangular solves: on the device, and as level-3 BLAS on the caller's arrays.
# May include: contract gpu/kernels gpu/platform gpu/runtime

libdrivers_la_SOURCES += \
	%D%/blas.c %D%/blas.h \
	%D%/formula.c %D%/formula.h \
	%D%/kernels.h \
	%D%/level3.c %D%/level3.h \
	%D%/solves.c %D%/solves.h \
	%D%/steps.h \
	%D%/tiles.c %D%/tiles.h \
	%D%/triangular.c \
	%D%/tuning.def

KERNELS += \
	%D%/shallow_update.cu %D%/triangle_leaf.cu
