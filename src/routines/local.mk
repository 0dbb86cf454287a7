# One description for each routine, and its cost.
# May include: contract

libroutes_la_SOURCES += \
	%D%/cost.h \
	%D%/eigen.c \
	%D%/indefinite.c \
	%D%/orthogonal.c \
	%D%/pentagonal.c \
	%D%/prototypes.h \
	%D%/qr.c \
	%D%/request.h \
	%D%/routines.def \
	%D%/tridiagonal.c
