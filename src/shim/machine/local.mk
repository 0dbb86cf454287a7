# The machine's cards, CPUs and memory, and the threads of hoist's that stay.
# May include: base contract shim/loader shim/process

libroutes_la_SOURCES += \
	%D%/cgroups.c %D%/cgroups.h \
	%D%/last_thread.c %D%/last_thread.h \
	%D%/machine.c %D%/machine.h \
	%D%/memory.c %D%/memory.h \
	%D%/small_files.c %D%/small_files.h
