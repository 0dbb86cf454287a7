# The exported symbols of ScaLAPACK, and the life of a call that a grid of ranks makes together.
# May include: base contract description routines shim/abi shim/grid shim/link shim/loader shim/machine shim/process shim/report shim/route

libhoist_la_SOURCES += \
	%D%/call.c %D%/call.h \
	%D%/election.c %D%/election.h \
	%D%/grammar.h \
	%D%/halves.c %D%/halves.h \
	%D%/intercept.c %D%/intercept.h \
	%D%/rehearsal.c %D%/rehearsal.h \
	%D%/results.c %D%/results.h \
	%D%/routine.h \
	%D%/routines.def \
	%D%/solve.c %D%/solve.h \
	%D%/symbols.c \
	%D%/wide_blocks.c %D%/wide_blocks.h
