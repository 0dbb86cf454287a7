# The GPU module's entry points.
# May include: base contract gpu/batch gpu/blas gpu/cholesky gpu/gebrd gpu/geev gpu/gehrd gpu/geqp3 gpu/hseqr gpu/kernels gpu/ldl gpu/lu gpu/multi gpu/platform gpu/qr gpu/runtime gpu/svd gpu/syev gpu/sytrd routines

libdrivers_la_SOURCES += \
	%D%/algorithms.c %D%/algorithms.h \
	%D%/attempts.c %D%/attempts.h \
	%D%/batch.c %D%/batch.h \
	%D%/module.c \
	%D%/tunables.c %D%/tunables.def
