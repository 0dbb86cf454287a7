# The next LAPACK, and the width of its integers.
# May include: base contract description routines shim/process

libroutes_la_SOURCES += \
	%D%/call_sites.c %D%/call_sites.h \
	%D%/elf_tables.c %D%/elf_tables.h \
	%D%/forward.c %D%/forward.h \
	%D%/function.h \
	%D%/imports.c %D%/imports.h \
	%D%/library.c %D%/library.h \
	%D%/loads.c %D%/loads.h \
	%D%/objects.c %D%/objects.h \
	%D%/providers.c %D%/providers.h \
	%D%/system_lapack.c %D%/system_lapack.h \
	%D%/widths.c %D%/widths.h \
	%D%/wrapped.c %D%/wrapped.h
