# The hoist command. It opens the shim from the installed tree, also after a move, or from the build directory.
# May include: base contract description routines shim/link shim/loader shim/process shim/report shim/route

bin_PROGRAMS = hoist
hoist_SOURCES = \
	%D%/cli.h \
	%D%/doctor.c \
	%D%/file_contents.c %D%/file_contents.h \
	%D%/installed.c %D%/installed.h \
	%D%/interpreters.c %D%/interpreters.h \
	%D%/json_reader.c %D%/json_reader.h \
	%D%/main.c \
	%D%/program.c %D%/program.h \
	%D%/report.c \
	%D%/report_reader.c %D%/report_reader.h \
	%D%/run.c \
	%D%/timing.c %D%/timing.h \
	%D%/tune.c
hoist_LDADD = libroutes.la
hoist_LDFLAGS = -Wl,-rpath,'$$ORIGIN/.libs:$$ORIGIN/'`realpath -ms --relative-to='$(bindir)' '$(libdir)'`':$$ORIGIN/../lib'
dist_man_MANS = docs/hoist.1

# Its name is the version, as `module load hoist` expects.
moduledir = $(datadir)/modulefiles/hoist
module_DATA = modules/$(VERSION)
EXTRA_DIST += %D%/modulefile.in
CLEANFILES += $(module_DATA)

$(module_DATA): %D%/modulefile.in Makefile
	$(AM_V_GEN)$(MKDIR_P) modules && sed -e "s|@bindir[@]|`realpath -ms --relative-to='$(moduledir)' '$(bindir)'`|" \
		-e "s|@libdir[@]|`realpath -ms --relative-to='$(moduledir)' '$(libdir)'`|" $(srcdir)/%D%/modulefile.in > $@
