# The settings, and the state of the program's process that hoist must leave as it is.
# May include: base contract

libroutes_la_SOURCES += \
	%D%/config.c %D%/config.h \
	%D%/environment.c %D%/environment.h \
	%D%/jumps.h \
	%D%/log_file.c %D%/log_file.h \
	%D%/message.c %D%/message.h \
	%D%/rank.c %D%/rank.h \
	%D%/reason.h \
	%D%/streams.c %D%/streams.h
