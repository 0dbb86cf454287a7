# All that the shim, the worker and the modules know of each other.
# May include: base

libroutes_la_SOURCES += \
	%D%/batch.h \
	%D%/cards.h \
	%D%/channel.h \
	%D%/greeting.h \
	%D%/host_matrix.h \
	%D%/matrix.h \
	%D%/module.h \
	%D%/outcome.h \
	%D%/part.h \
	%D%/pivots.h \
	%D%/problem.h \
	%D%/safe_range.h \
	%D%/signs.h \
	%D%/singular.h \
	%D%/types.h
