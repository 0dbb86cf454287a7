# HOIST_VERIFY: private copies of the results, and what all probes share.
# May include: contract gpu/runtime

libdrivers_la_SOURCES += \
	%D%/trial.c %D%/trial.h \
	%D%/vectors.c %D%/vectors.h \
	%D%/verify.c %D%/verify.h
