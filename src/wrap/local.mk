# For relinking: the wrapper for a static LAPACK, and the pkg-config files, which find everything from their own place.
# May include: base description routines shim/loader

ARFLAGS = cr
lib_LIBRARIES = libhoist-wrap.a
libhoist_wrap_a_SOURCES = src/wrap/wrap.c
libhoist_wrap_a_CFLAGS = $(LIBRARY_CFLAGS) -fPIC -fno-optimize-sibling-calls

flagsdir = $(libdir)
flags_DATA = hoist-wrap.flags
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = hoist.pc hoist-static.pc
EXTRA_DIST += src/wrap/hoist.pc.in src/wrap/hoist-static.pc.in
CLEANFILES += $(flags_DATA) $(pkgconfig_DATA)

# The last flag brings the wrapper in also where only LAPACK itself calls these routines.
hoist-wrap.flags: libhoist-wrap.a
	$(AM_V_GEN){ $(NM) libhoist-wrap.a | sed -n 's/.* T __wrap_/--wrap=/p' && echo --undefined=__wrap_dgeqrf_; } > $@

$(pkgconfig_DATA): src/wrap/hoist.pc.in src/wrap/hoist-static.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@version[@]|$(VERSION)|' \
		-e "s|@includedir[@]|`realpath -ms --relative-to='$(libdir)' '$(includedir)'`|" $(srcdir)/src/wrap/$@.in > $@
