# All that the shim and the GPU module know of each other.
# May include: nothing

libroutes_la_SOURCES += \
	%D%/backend.h \
	%D%/signs.h
