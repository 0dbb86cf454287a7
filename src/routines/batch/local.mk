# The arrays of a batch, from the description of its routine.
# May include: contract description routines

libroutes_la_SOURCES += \
	%D%/items.c %D%/items.h
