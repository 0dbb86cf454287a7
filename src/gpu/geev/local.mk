# The drivers of the nonsymmetric eigenproblem, their balancing, and the eigenvectors of a Schur form.
# May include: contract gpu/blas gpu/gehrd gpu/hseqr gpu/kernels gpu/runtime

libdrivers_la_SOURCES += \
	%D%/balancing.c %D%/balancing.h \
	%D%/eigenvectors.c %D%/eigenvectors.h \
	%D%/geev.c \
	%D%/kernels.h \
	%D%/line_blocks.cuh \
	%D%/trevc3.c \
	%D%/tuning.def \
	%D%/vector_columns.cuh

KERNELS += \
	%D%/back_substitution.cu \
	%D%/eigenvector_norms.cu \
	%D%/equilibration.cu \
	%D%/isolation.cu
