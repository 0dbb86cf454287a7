# The log and the report. The command merges reports, so it shares their forms.
# May include: base shim/loader shim/process shim/route

libroutes_la_SOURCES += \
	%D%/json.c \
	%D%/log.c %D%/log.h \
	%D%/summary.c %D%/summary.h \
	%D%/table.c

libhoist_la_SOURCES += \
	%D%/ending.c \
	%D%/no_calls.c %D%/no_calls.h \
	%D%/report.c %D%/report.h
