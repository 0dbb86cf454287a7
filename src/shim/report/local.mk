# The log and the report.
# May include: base shim/process shim/route

libhoist_la_SOURCES += \
	%D%/log.c %D%/log.h \
	%D%/report.c %D%/report.h
