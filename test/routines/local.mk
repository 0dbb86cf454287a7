# A folder for each family, with its records and its special cases.

RECORDS = \
	%D%/records.def \
	%D%/blas/records.c \
	%D%/cholesky/records.c \
	%D%/condition/records.c \
	%D%/geev/hessenberg_records.c \
	%D%/geev/inputs.c %D%/geev/inputs.h \
	%D%/geev/records.c \
	%D%/geev/schur.c %D%/geev/schur.h \
	%D%/geev/triangular_records.c \
	%D%/geev/vectors.c %D%/geev/vectors.h \
	%D%/ldl/records.c \
	%D%/lu/records.c \
	%D%/qr/orthogonal_records.c \
	%D%/qr/pentagonal_records.c \
	%D%/qr/records.c \
	%D%/svd/factor_records.c \
	%D%/svd/records.c \
	%D%/svd/svd.c %D%/svd/svd.h \
	%D%/syev/eigen_residual.c \
	%D%/syev/eigen_residual.h \
	%D%/syev/records.c \
	%D%/sytrd/records.c

FAMILY_TESTS = \
	%D%/blas/level3.c \
	%D%/cholesky/potrf.c \
	%D%/cholesky/potri.c \
	%D%/condition/estimates.c \
	%D%/geev/digits.c \
	%D%/geev/gees.c \
	%D%/geev/geev.c \
	%D%/geev/host_memory.c \
	%D%/geev/iteration.c \
	%D%/geev/steps.c \
	%D%/ldl/sytrf.c \
	%D%/lu/getrf.c \
	%D%/qr/gels.c \
	%D%/qr/geqrf.c \
	%D%/qr/orthogonal.c \
	%D%/qr/pentagonal.c \
	%D%/svd/digits.c \
	%D%/svd/gesdd.c \
	%D%/svd/ranks.c \
	%D%/syev/eigen.c \
	%D%/syev/graded.c \
	%D%/syev/stedc.c \
	%D%/sytrd/sytrd.c
