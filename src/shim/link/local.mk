# The program's side of the GPU module: cards, CPUs, and the threads that run calls.
# May include: base contract shim/loader shim/process

libroutes_la_SOURCES += \
	%D%/call_threads.c %D%/call_threads.h \
	%D%/cards.c %D%/cards.h \
	%D%/last_thread.c %D%/last_thread.h \
	%D%/machine.c %D%/machine.h \
	%D%/module.c %D%/module.h
