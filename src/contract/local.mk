# All that the shim and the GPU module know of each other.
# May include: nothing

libroutes_la_SOURCES += \
	%D%/batch.h \
	%D%/cards.h \
	%D%/module.h \
	%D%/outcome.h \
	%D%/part.h \
	%D%/problem.h \
	%D%/signs.h \
	%D%/types.h
