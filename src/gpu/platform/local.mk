# CUDA and cuBLAS, behind the interface that the emulator has too.
# May include: contract

libcuda_side_la_SOURCES += \
	%D%/cublas.c \
	%D%/cuda.c \
	%D%/cuda_stream.h \
	%D%/platform.h

libhoist_batch_la_SOURCES += \
	%D%/batch_launch.c \
	%D%/borrowed.c
