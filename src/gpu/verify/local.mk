# HOIST_VERIFY: private copies of the results, and what all probes share.
# May include: contract gpu/runtime

libdrivers_la_SOURCES += \
	%D%/probes.c %D%/probes.h \
	%D%/vectors.c %D%/vectors.h \
	%D%/verify.c %D%/verify.h
