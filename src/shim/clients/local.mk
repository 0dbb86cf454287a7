# What serves one client only.
# May include: base shim/link shim/loader shim/process

libhoist_la_SOURCES += \
	%D%/numpy_copy.c
