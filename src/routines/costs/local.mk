# For each family of descriptions, its costs and the other functions that it names.
# May include: contract description routines

libroutes_la_SOURCES += \
	%D%/blas.c \
	%D%/cholesky.c \
	%D%/condition.c \
	%D%/eigen.c \
	%D%/indefinite.c \
	%D%/lu.c \
	%D%/nonsymmetric.c \
	%D%/orthogonal.c \
	%D%/qr.c \
	%D%/svd.c
