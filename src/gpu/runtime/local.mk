# A call's streams, memory and transfers, and how calls share a card.
# May include: base contract gpu/platform

libdrivers_la_SOURCES += \
	%D%/arena.c %D%/arena.h \
	%D%/call.h \
	%D%/context.c %D%/context.h \
	%D%/copies.c %D%/copies.h \
	%D%/driver.c %D%/driver.h \
	%D%/lifetime.c %D%/lifetime.h \
	%D%/pieces.c %D%/pieces.h \
	%D%/port.h \
	%D%/pump.c %D%/pump.h \
	%D%/sharing.c %D%/sharing.h \
	%D%/transfer.c %D%/transfer.h \
	%D%/tuning.def %D%/tuning.h
