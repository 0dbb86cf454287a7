# The process that has CUDA. It lies beside the shim, so that an installed tree can be moved.
# May include: base contract description routines routines/batch

workerdir = $(libdir)
worker_PROGRAMS = hoist-worker
hoist_worker_SOURCES = \
	%D%/cards.c %D%/cards.h \
	%D%/check.c %D%/check.h \
	%D%/client.c %D%/client.h \
	%D%/main.c
hoist_worker_LDADD = libroutes.la

all-local: .libs/hoist-worker
.libs/hoist-worker: hoist-worker | libhoist.la
	$(AM_V_GEN)ln -sf ../hoist-worker $@
