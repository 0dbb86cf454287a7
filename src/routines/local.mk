# One description for each routine.
# May include: description

libroutes_la_SOURCES += \
	%D%/blas.def \
	%D%/catalogue.c %D%/catalogue.h \
	%D%/cholesky.def \
	%D%/condition.def \
	%D%/eigen.def \
	%D%/indefinite.def \
	%D%/linpack.def \
	%D%/lu.def \
	%D%/nonsymmetric.def \
	%D%/numbers.h \
	%D%/orthogonal.def \
	%D%/qr.def \
	%D%/routines.def \
	%D%/svd.def
