# What serves one client only.
# May include: base shim/loader shim/machine shim/process

libhoist_la_SOURCES += \
	%D%/numpy_copy.c \
	%D%/python_buffers.c %D%/python_buffers.h \
	%D%/trampoline.c %D%/trampoline.h
