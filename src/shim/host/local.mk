# What the caller's thread computes on a call's own arrays, around the next LAPACK.
# May include: base contract description shim/process

libhoist_la_SOURCES += \
	%D%/host_scaling.c %D%/host_scaling.h \
	%D%/host_signs.c %D%/host_signs.h
