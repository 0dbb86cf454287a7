# The machine's cards and CPUs, and the threads of hoist's that stay.
# May include: base contract shim/loader shim/process

libroutes_la_SOURCES += \
	%D%/last_thread.c %D%/last_thread.h \
	%D%/machine.c %D%/machine.h
