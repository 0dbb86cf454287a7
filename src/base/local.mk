# Clocks, threads and writes, as the shim and the GPU module both need them.
# May include: nothing

libroutes_la_SOURCES += \
	%D%/clock.h \
	%D%/own_threads.h \
	%D%/quiet_write.h
