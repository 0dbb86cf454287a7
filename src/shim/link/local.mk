# The program's side of the worker: finding it, a lane for each call, the copy threads and their packing.
# May include: base contract shim/loader shim/machine shim/process

libroutes_la_SOURCES += \
	%D%/bulk_copy.c %D%/bulk_copy.h \
	%D%/device_batches.c %D%/device_batches.h \
	%D%/identity.c %D%/identity.h \
	%D%/lane.c %D%/lane.h \
	%D%/link.c %D%/link.h \
	%D%/meeting.c %D%/meeting.h \
	%D%/orders.c %D%/orders.h \
	%D%/pack.c %D%/pack.h \
	%D%/spawn.c %D%/spawn.h
