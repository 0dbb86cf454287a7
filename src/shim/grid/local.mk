# A BLACS grid, and how block-cyclic matrices move between its ranks and one of them.
# May include: base contract description shim/loader shim/machine

libhoist_la_SOURCES += \
	%D%/blacs.c %D%/blacs.h \
	%D%/block_cyclic.c %D%/block_cyclic.h \
	%D%/gather.c %D%/gather.h \
	%D%/segment.c %D%/segment.h
