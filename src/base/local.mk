# Clocks, hashes, threads and writes, as the shim, the worker and the GPU module need them.
# May include: nothing

libroutes_la_SOURCES += \
	%D%/bell.h \
	%D%/clock.h \
	%D%/hash.h \
	%D%/own_threads.h \
	%D%/quiet_write.h
