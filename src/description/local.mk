# The words of a routine's description, and what follows from one: its prototype, its checks and its problem.
# May include: contract

libroutes_la_SOURCES += \
	%D%/arguments.h \
	%D%/cost.h \
	%D%/description.h \
	%D%/grammar.h \
	%D%/prototypes.h \
	%D%/request.c %D%/request.h \
	%D%/tables.h
