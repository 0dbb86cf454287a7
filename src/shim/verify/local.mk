# HOIST_VERIFY: private copies of the results, and each family's probes.
# May include: contract routines shim/process

libhoist_la_SOURCES += \
	%D%/blas.c \
	%D%/cholesky.c \
	%D%/geev.c \
	%D%/ldl.c \
	%D%/linpack.c \
	%D%/lu.c \
	%D%/probes.h \
	%D%/qr.c \
	%D%/svd.c \
	%D%/syev.c \
	%D%/sytrd.c \
	%D%/trial.c %D%/trial.h \
	%D%/vectors.c %D%/vectors.h \
	%D%/verify.c %D%/verify.h
