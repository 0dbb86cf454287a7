# A call's streams, memory and transfers, and how calls share a card.
# May include: base contract gpu/platform

libdrivers_la_SOURCES += \
	%D%/arena.c %D%/arena.h \
	%D%/bulk_copy.c %D%/bulk_copy.h \
	%D%/call.h \
	%D%/context.c %D%/context.h \
	%D%/copies.c %D%/copies.h \
	%D%/driver.c %D%/driver.h \
	%D%/host_matrix.h \
	%D%/lifetime.c %D%/lifetime.h \
	%D%/pack.c %D%/pack.h \
	%D%/sharing.c %D%/sharing.h \
	%D%/transfer.c %D%/transfer.h \
	%D%/tuning.def %D%/tuning.h
