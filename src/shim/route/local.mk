# Which route a call takes.
# May include: contract description routines shim/link shim/loader shim/machine shim/process

libroutes_la_SOURCES += \
	%D%/calibration.c %D%/calibration.h \
	%D%/model.c %D%/model.h \
	%D%/multi_gpu.c %D%/multi_gpu.h \
	%D%/policy.c %D%/policy.h \
	%D%/profile.c %D%/profile.h
