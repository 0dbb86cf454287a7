# QR with column pivoting, and the least squares that go by it.
# May include: contract gpu/blas gpu/kernels gpu/qr gpu/runtime

libdrivers_la_SOURCES += \
	%D%/gelsy.c \
	%D%/geqp3.c \
	%D%/kernels.h \
	%D%/pivoted_qr.c %D%/pivoted_qr.h \
	%D%/tuning.def

KERNELS += \
	%D%/geqp3_panel.cu \
	%D%/permutations.cu \
	%D%/rank_estimate.cu
