# The hoist command. It opens the shim from the installed tree, also after a move, or from the build directory.
# May include: base contract description routines shim/link shim/loader shim/process shim/route

bin_PROGRAMS = hoist
hoist_SOURCES = \
	%D%/cli.h \
	%D%/doctor.c \
	%D%/installed.c %D%/installed.h \
	%D%/main.c \
	%D%/program.c %D%/program.h \
	%D%/run.c \
	%D%/timing.c %D%/timing.h \
	%D%/tune.c
hoist_LDADD = libroutes.la
hoist_LDFLAGS = -Wl,-rpath,'$$ORIGIN/.libs:$$ORIGIN/'`realpath -ms --relative-to='$(bindir)' '$(libdir)'`':$$ORIGIN/../lib'
dist_man_MANS = docs/hoist.1
