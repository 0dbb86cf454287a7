# One description for each routine, and its cost.
# May include: contract description

libroutes_la_SOURCES += \
	%D%/blas.c %D%/blas.def \
	%D%/catalogue.c %D%/catalogue.h \
	%D%/cholesky.c %D%/cholesky.def \
	%D%/condition.c %D%/condition.def \
	%D%/eigen.c %D%/eigen.def \
	%D%/indefinite.c %D%/indefinite.def \
	%D%/lu.c %D%/lu.def \
	%D%/numbers.h \
	%D%/orthogonal.c %D%/orthogonal.def \
	%D%/qr.c %D%/qr.def \
	%D%/routines.def \
	%D%/svd.c %D%/svd.def
