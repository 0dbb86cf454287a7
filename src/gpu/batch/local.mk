# The kernels for batches, which are a module of their own.
# May include: contract gpu/kernels gpu/platform gpu/runtime

libhoist_batch_la_SOURCES += \
	%D%/batch.cuh \
	%D%/block_reflector.cuh \
	%D%/block_symmetric.cuh \
	%D%/block_triangular.cuh \
	%D%/launcher.h \
	%D%/on_device.c \
	%D%/right_hand_side.cuh \
	%D%/standalone.c \
	%D%/symmetric.cuh \
	%D%/tile.cuh \
	%D%/tuned_limits.h \
	%D%/tuning.def

BATCH_KERNELS += \
	%D%/batch.cu \
	%D%/blocked_qr.cu \
	%D%/register_getrf.cu \
	%D%/register_potrf.cu \
	%D%/register_q.cu \
	%D%/register_qr.cu \
	%D%/register_solves.cu \
	%D%/register_sytrd.cu \
	%D%/register_sytrf.cu \
	%D%/register_sytrs.cu \
	%D%/unblocked.cu
