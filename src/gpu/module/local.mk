# The GPU module's entry points.
# May include: base contract gpu/* routines

libdrivers_la_SOURCES += \
	%D%/host_batch.c %D%/host_batch.h \
	%D%/module.c \
	%D%/tunables.def \
	%D%/tuning.c %D%/tuning.h
