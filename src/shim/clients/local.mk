# What serves one client only.
# May include: base shim/loader shim/machine shim/process

libhoist_la_SOURCES += \
	%D%/numpy_copy.c \
	%D%/trampoline.c %D%/trampoline.h
