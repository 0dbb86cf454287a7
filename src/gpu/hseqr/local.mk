# The Schur form: the QR iteration, and reordering.
# May include: contract gpu/gehrd gpu/kernels gpu/runtime

libdrivers_la_SOURCES += \
	%D%/bulge.cuh \
	%D%/exchange.cuh \
	%D%/hseqr.c \
	%D%/kernels.h \
	%D%/order_two.cuh \
	%D%/pairs.cuh \
	%D%/schur.c %D%/schur.h \
	%D%/short_reflector.cuh \
	%D%/trsen.c \
	%D%/tuning.def \
	%D%/window.cuh \
	%D%/window_schur.cuh \
	%D%/window_sort.cuh

KERNELS += \
	%D%/chase.cu \
	%D%/deflation.cu \
	%D%/diagonal_blocks.cu \
	%D%/reorder.cu \
	%D%/window_update.cu
